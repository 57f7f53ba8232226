package dev.pipeline.containers.elf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadelfAgreementTest {
    private static final Map<String, Integer> DWARF_REGISTERS = Map.of("rsp", 7, "rbp", 6);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc -O2 -fPIE -pie",
                "gcc -O0 -fno-pie -no-pie -Wl,--hash-style=sysv",
                "gcc -O1 -fPIE -pie -Wl,-z,pack-relative-relocs",
                "gcc -O1 -fPIC -shared -Wl,--default-symver",
                "clang -O2 -fPIE -pie -fno-plt",
                "clang -O0 -fno-pie -no-pie -Wl,--hash-style=gnu"
            })
    void readsWhatReadelfReads(String command, @TempDir Path folder) throws Exception {
        Path program = Tools.build(command, Tools.SAMPLE_SOURCE, folder);
        ElfFile elf = Tools.parse(program);
        assertThat(elf.isPositionIndependent()).isEqualTo(!command.contains("-no-pie"));
        assertThat(elf.relocations().stream().anyMatch(Relocation::isPackedRelative))
                .isEqualTo(command.contains("pack-relative"));
        checkHeaders(elf, program);
        checkSymbols(elf, program);
        checkRelocations(elf, program);
        checkFrames(elf, program);
        assertThat(elf.initArray()).containsExactly(address(elf, "frame_dummy"));
        assertThat(elf.finiArray()).containsExactly(address(elf, "__do_global_dtors_aux"));
        assertThat(elf.initFunction()).hasValue(address(elf, "_init"));

        ElfFile bare = ElfFile.parse(ByteBuffer.wrap(elf.bytes().clone())
                .putLong(40, 0)
                .putInt(60, 0)
                .array());
        assertThat(bare.sections()).isEmpty();
        assertThat(bare.dynamicSymbols()).isEqualTo(elf.dynamicSymbols());
        assertThat(bare.relocations()).isEqualTo(elf.relocations());
        assertThat(bare.frames()).isEqualTo(elf.frames());
        assertThat(bare.initArray()).isEqualTo(elf.initArray());
        assertThat(bare.buildId()).isEqualTo(elf.buildId());
    }

    @Test
    void framesTellColdPartsCleanUpsAndSignalHandlers(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("frames.c"), """
                #include <stdio.h>
                __attribute__((cold, noinline)) void rare(void) { puts("rare"); }
                static void done(int *n) { printf("%d", *n); }
                int split(int n) { if (puts("a") == n) { rare(); puts("b"); } return n + puts("c"); }
                void tidy(void) { __attribute__((cleanup(done))) int n = 1; puts("d"); }
                __asm__(".text; restorer: .cfi_startproc; .cfi_signal_frame; .cfi_escape 0x0f, 2, 0x77, 0; ret; .cfi_endproc");
                int main(void) {}
                """);
        ElfFile elf = Tools.parse(Tools.build("gcc -O2 -fexceptions -static", source, folder));
        Function<String, Frame> frame = name -> elf.frames().stream()
                .filter(found -> found.start() == address(elf, name))
                .findFirst()
                .orElseThrow();
        Frame.Cfa afterCall = new Frame.RegisterOffset(7, 8);
        assertThat(frame.apply("split").cfa()).isEqualTo(afterCall);
        assertThat(frame.apply("split.cold").cfa()).isEqualTo(new Frame.RegisterOffset(7, 16));
        assertThat(frame.apply("split").handlers()).isEmpty();
        assertThat(frame.apply("tidy").handlers()).isPresent();
        assertThat(frame.apply("tidy").isSignalFrame()).isFalse();
        assertThat(frame.apply("restorer").isSignalFrame()).isTrue();
        assertThat(frame.apply("restorer").cfa()).isEqualTo(new Frame.Expression());
        assertThat(elf.interpreter()).isEmpty();
        assertThat(elf.initArray()).contains(address(elf, "frame_dummy"));
    }

    private static void checkHeaders(ElfFile elf, Path program) throws Exception {
        String text = Tools.readelf("-hlSdn", program);
        assertThat(find(text, "Entry point address: +(\\S+)", row -> Long.decode(row.group(1))))
                .containsExactly(elf.entry());
        assertThat(elf.buildId().stream().toList()).isEqualTo(find(text, "Build ID: (\\w+)", row -> row.group(1)));
        assertThat(elf.interpreter().stream().toList())
                .isEqualTo(find(text, "interpreter: (.*)]", row -> row.group(1)));
        assertThat(elf.needed()).isEqualTo(find(text, "Shared library: \\[(.*)]", row -> row.group(1)));
        assertThat(elf.segments())
                .isEqualTo(find(
                        text,
                        "LOAD +0x(\\w+) 0x(\\w+) \\w+ 0x(\\w+) 0x(\\w+) R(.)(.)",
                        row -> new Segment(
                                hex(row, 2),
                                hex(row, 1),
                                hex(row, 3),
                                hex(row, 4),
                                4
                                        | (row.group(5).equals("W") ? 2 : 0)
                                        | (row.group(6).equals("E") ? 1 : 0))));
        assertThat(elf.sections().stream().skip(1).map(row -> row.name() + " " + row.address() + " " + row.size()))
                .isEqualTo(find(
                        text,
                        "\\d] (\\.\\S+) +\\S+ +(\\w{16}) \\w+ (\\w+)",
                        row -> row.group(1) + " " + hex(row, 2) + " " + hex(row, 3)));
    }

    private static void checkSymbols(ElfFile elf, Path program) throws Exception {
        List<String> expected = find(
                Tools.readelf("-s", program),
                "\\d+: (\\w{16}) +(\\d+) (\\w+) +(\\w+) +\\w+ +(\\w+) (\\S*)",
                row -> "%d %s %b %s %b %s"
                        .formatted(
                                hex(row, 1),
                                row.group(2),
                                row.group(3).equals("FUNC"),
                                row.group(4),
                                !row.group(5).equals("UND"),
                                row.group(3).equals("SECTION")
                                        ? ""
                                        : row.group(6).replace("@@", "@")));
        assertThat(Stream.concat(elf.dynamicSymbols().stream(), elf.symbols().stream())
                        .map(row -> "%d %d %b %s %b %s"
                                .formatted(
                                        row.value(),
                                        row.size(),
                                        row.isFunction(),
                                        row.binding(),
                                        row.isDefined(),
                                        versioned(row))))
                .isEqualTo(expected);
    }

    private static void checkRelocations(ElfFile elf, Path program) throws Exception {
        String text = Tools.readelf("-r", program);
        assertThat(elf.relocations().stream()
                        .filter(row -> !row.isPackedRelative())
                        .map(row -> "%d %d %s %d"
                                .formatted(
                                        row.address(),
                                        row.rawType(),
                                        row.symbol().map(Symbol::name).orElse(null),
                                        row.addend())))
                .isEqualTo(find(
                        text,
                        "(\\w{16}) +\\w{8}(\\w{8}) R_\\w+ +(?:\\w{16} (\\w+)\\S* \\+ )?(\\w+)",
                        row -> "%d %d %s %d".formatted(hex(row, 1), hex(row, 2), row.group(3), hex(row, 4))));
        for (Relocation packed :
                elf.relocations().stream().filter(Relocation::isPackedRelative).toList()) {
            byte[] word = elf.bytesAt(packed.address(), Long.BYTES);
            assertThat(packed.addend())
                    .isEqualTo(
                            ByteBuffer.wrap(word).order(ByteOrder.LITTLE_ENDIAN).getLong());
        }
        // Newer versions of readelf print RELR in another form, but all count its addresses.
        assertThat(elf.relocations().stream()
                        .filter(Relocation::isPackedRelative)
                        .count())
                .isEqualTo(find(text, "(\\d+) (?:offsets|locations)", row -> Long.parseLong(row.group(1))).stream()
                        .findFirst()
                        .orElse(0L));
    }

    private static void checkFrames(ElfFile elf, Path program) throws Exception {
        List<Frame> expected = find(
                Tools.readelf("--debug-dump=frames-interp", program),
                "FDE cie=\\w+ pc=(\\w+)\\.\\.(\\w+)(?:\n +LOC.*\n\\w+ (\\w+)\\+(\\d+))?",
                row -> new Frame(
                        hex(row, 1),
                        hex(row, 2),
                        0,
                        Optional.empty(),
                        false,
                        row.group(3) == null
                                ? new Frame.RegisterOffset(7, 8)
                                : new Frame.RegisterOffset(
                                        DWARF_REGISTERS.getOrDefault(row.group(3), -1), Long.parseLong(row.group(4)))));
        assertThat(elf.frames().stream()
                        .map(frame -> new Frame(
                                frame.start(), frame.end(), 0, frame.handlers(), frame.isSignalFrame(), frame.cfa())))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    /** readelf leaves out the version of the symbol that only names that version. */
    private static String versioned(Symbol symbol) {
        return symbol.name()
                + symbol.version()
                        .filter(version -> !version.equals(symbol.name()))
                        .map(version -> "@" + version)
                        .orElse("");
    }

    private static long address(ElfFile elf, String name) {
        return elf.symbols().stream()
                .filter(symbol -> symbol.name().equals(name))
                .findFirst()
                .orElseThrow()
                .value();
    }

    private static long hex(MatchResult row, int group) {
        return Long.parseUnsignedLong(row.group(group), 16);
    }

    private static <T> List<T> find(String text, String pattern, Function<MatchResult, T> convert) {
        return Pattern.compile(pattern).matcher(text).results().map(convert).toList();
    }
}
