package dev.pipeline.containers.elf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pipeline.containers.format.ImageFormats;
import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.StringTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElfFileTest {
    private final ElfFile sample;

    ElfFileTest() throws IOException {
        sample = Tools.parse(Tools.SAMPLE);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 65, not an ELF or PE file",
        "4, 1, 32-bit x86-64",
        "5, 2, big-endian",
        "16, 4, a core dump",
        "54, 32, damaged",
        "56, 0, no segment to load"
    })
    void namesTheCauseOfABadHeader(int offset, byte value, String cause) {
        refuses(ByteBuffer.wrap(sample.bytes().clone()).put(offset, value).array(), cause);
    }

    @Test
    void namesEmptyFilesAndScripts() {
        refuses(new byte[0], "empty");
        refuses("#!/bin/sh\n".getBytes(StandardCharsets.UTF_8), "script");
    }

    @Test
    void aCutFileIsTruncatedUnlessAllThatIsLoadedRemains() {
        Segment last = sample.segments().get(sample.segments().size() - 1);
        int loaded = (int) (last.fileOffset() + last.fileSize());
        for (int length = 4; length < loaded; length += 7) {
            refuses(Arrays.copyOf(sample.bytes(), length), "truncated");
        }
        ElfFile cut = ElfFile.parse(Arrays.copyOf(sample.bytes(), loaded));
        assertThat(cut.symbols()).isEmpty();
        assertThat(cut.frames()).isEqualTo(sample.frames());
    }

    @Test
    void bytesEndWithTheFileBackedPart() {
        Segment data = sample.segments().get(sample.segments().size() - 1);
        long zeros = data.address() + data.fileSize();
        assertThat(sample.bytesAt(zeros - 3, Integer.MAX_VALUE)).hasSize(3);
        assertThat(sample.bytesAt(zeros, 1)).isEmpty();
        assertThat(sample.segmentAt(zeros)).hasValue(data);
        assertThat(sample.isCode(data.address())).isFalse();
        assertThat(sample.isCode(sample.entry())).isTrue();
        assertThat(ElfFile.BYTES.select().apply(sample, "1+3"))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("ELF");
        assertThat(ElfFile.BYTES.select().apply(sample, "ffffffffffffffff+3")).isEmpty();
    }

    @Test
    void aDamagedFrameTableGivesTheFramesBeforeTheDamage() {
        Section table = sample.section(".eh_frame").orElseThrow();
        byte[] bytes = sample.bytes().clone();
        int end = (int) (table.fileOffset() + table.size());
        Arrays.fill(bytes, end - (int) table.size() / 2, end, (byte) 0xee);
        assertThat(ElfFile.parse(bytes).frames())
                .hasSizeBetween(3, sample.frames().size() - 1)
                .isSubsetOf(sample.frames());
    }

    @Test
    void anExecutableSectionEndsWithItsSegment() {
        Section text = sample.section(".text").orElseThrow();
        ByteBuffer file = ByteBuffer.wrap(sample.bytes().clone()).order(ByteOrder.LITTLE_ENDIAN);
        int row = (int) file.getLong(40) + 64 * sample.sections().indexOf(text);
        Section claimed = ElfFile.parse(file.putLong(row + 32, 1L << 60).array())
                .section(".text")
                .orElseThrow();
        assertThat(claimed.address() + claimed.size())
                .isEqualTo(sample.segmentAt(text.address()).orElseThrow().end());
    }

    @Test
    void segmentsMayNotLoadTheFileOverAndOver() {
        ByteBuffer file = ByteBuffer.wrap(sample.bytes().clone()).order(ByteOrder.LITTLE_ENDIAN);
        file.position((int) file.getLong(32));
        for (long i = 0; i < sample.programHeaders().size(); i++) {
            file.putInt(ProgramHeader.LOAD).putInt(5).putLong(0);
            file.putLong(i << 32).putLong(i << 32);
            file.putLong(file.capacity()).putLong(file.capacity()).putLong(4096);
        }
        refuses(file.array(), "more than 4 times over");
    }

    @Test
    void rowsMayShareAShortNameButNotAHugeOne() {
        byte[] names = ("short\0" + "x".repeat(100_000) + "\0").getBytes(StandardCharsets.UTF_8);
        StringTable table = new StringTable(new Cursor(names, 0, names.length, "the names"));
        assertThatThrownBy(() -> IntStream.range(0, 100).forEach(row -> table.at(6)))
                .isInstanceOf(MalformedImage.class);
        StringTable other = new StringTable(new Cursor(names, 0, 6, "the names"));
        assertThat(IntStream.range(0, 10_000).mapToObj(row -> other.at(0))).containsOnly("short");
    }

    @Test
    @Timeout(120)
    void mutatedFilesAreReadOrRefused() {
        Random random = new Random(1);
        List<Section> tables = sample.sections().stream()
                .filter(section -> section.size() > 0 && !section.isExecutable())
                .toList();
        byte[] extremes = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};
        int refused = 0;
        int rounds = 20_000;
        for (int round = 0; round < rounds; round++) {
            byte[] bytes = sample.bytes().clone();
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                Section table = tables.get(random.nextInt(tables.size()));
                int place = switch (random.nextInt(5)) {
                    case 0 -> random.nextInt(800);
                    case 1 -> bytes.length - 1 - random.nextInt(2000);
                    default -> (int) (table.fileOffset() + random.nextLong(table.size()));
                };
                byte value = random.nextBoolean() ? extremes[random.nextInt(extremes.length)] : (byte) random.nextInt();
                Arrays.fill(bytes, place, Math.min(bytes.length, place + (1 << random.nextInt(4))), value);
            }
            try {
                assertThat(everythingIn(ElfFile.parse(bytes))).doesNotContainNull();
            } catch (MalformedImage expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(rounds / 10, rounds * 9 / 10);
    }

    private static List<Object> everythingIn(ElfFile elf) {
        return List.of(
                elf.buildId(),
                elf.symbols(),
                elf.frames(),
                elf.bytesAt(elf.entry(), 64),
                elf.interpreter(),
                elf.needed(),
                elf.dynamicSymbols(),
                elf.relocations(),
                elf.preinitArray(),
                elf.initArray(),
                elf.finiArray());
    }

    private static void refuses(byte[] bytes, String cause) {
        assertThatThrownBy(() -> ImageFormats.read(bytes))
                .isInstanceOf(MalformedImage.class)
                .hasMessageContaining(cause);
    }
}
