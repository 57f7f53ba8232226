package dev.pipeline.pipes.link;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.Section;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The section headers and the symbol table, which are for linkers, debuggers and profilers: the loader reads neither. The
 * original's sections keep their numbers, since its dynamic symbols have those.
 */
final class Sections {
    static final int HEADER_SIZE = 64;
    private static final int SYMBOL_SIZE = 24;
    private static final int PROGBITS = 1;
    private static final int SYMTAB = 2;
    private static final int STRTAB = 3;
    private static final int DYNAMIC = 6;
    private static final int NOTE = 7;
    private static final Section ABSENT = new Section("", 0, 0, 0, 0, 0, 0, 0, 0, 0);
    private static final int LOCAL_FUNCTION = 2;
    private static final Set<String> SHOWN =
            Set.of(".rodata", ".eh_frame_hdr", ".eh_frame", ".plt", ".text", ".data", ".bss");

    /** These describe code that is gone. */
    private static final Pattern OF_THE_CODE = Pattern.compile("\\.(z?debug|gnu_debug|gdb_index|stab)");

    /** What the file header says of the section headers. */
    record Table(long offset, int count, int namesIndex) {}

    private final ElfFile original;
    private final ElfFile addition;
    private final long shift;
    private final List<Section> sections = new ArrayList<>(List.of(ABSENT));

    Sections(ElfFile original, ElfFile addition, long shift) {
        this.original = original;
        this.addition = addition;
        this.shift = shift;
        for (Section section : original.sections().stream().skip(1).toList()) {
            // A program may keep a payload in a section that is not loaded.
            boolean stays = section.isAllocated()
                    ? section.type() != NOTE
                    : section.type() == PROGBITS
                            && !OF_THE_CODE.matcher(section.name()).lookingAt();
            sections.add(
                    stays
                            ? section.named(
                                    SHOWN.contains(section.name()) ? ".original" + section.name() : section.name())
                            : ABSENT);
        }
        for (Section section : addition.sections()) {
            if (SHOWN.contains(section.name())) {
                sections.add(new Section(
                        section.name(),
                        PROGBITS,
                        section.flags(),
                        section.address(),
                        section.address() - shift,
                        section.size(),
                        0,
                        0,
                        1,
                        0));
            }
        }
    }

    /** @param tables the new places of the tables that the dynamic entries name, by their tags */
    void moveDynamic(Range entries, Map<Long, Range> tables) {
        Map<Long, Range> byOldAddress = new HashMap<>();
        tables.forEach((tag, range) -> original.dynamicValue(tag).ifPresent(old -> byOldAddress.put(old, range)));
        sections.replaceAll(section -> {
            Range range = section.type() == DYNAMIC
                    ? entries
                    : section.isAllocated() && section.size() > 0 ? byOldAddress.get(section.address()) : null;
            return range == null
                    ? section
                    : new Section(
                            section.name(),
                            section.type(),
                            section.flags(),
                            range.start(),
                            range.start() - shift,
                            range.size(),
                            section.link(),
                            section.info(),
                            section.alignment(),
                            section.entrySize());
        });
    }

    Table appendTo(Bytes file, ExportedNames names) {
        Bytes strings = new Bytes().u8(0);
        Bytes symbols = symbols(strings, names);
        int stringsIndex = sections.size() + 1;
        sections.add(new Section(
                ".symtab",
                SYMTAB,
                0,
                0,
                file.align(Long.BYTES).size(),
                symbols.size(),
                stringsIndex,
                symbols.size() / SYMBOL_SIZE,
                Long.BYTES,
                SYMBOL_SIZE));
        file.add(symbols.toArray());

        List<Integer> nameOffsets = new ArrayList<>();
        sections.forEach(section -> nameOffsets.add(strings.string(section.name())));
        nameOffsets.add(strings.string(".strtab"));
        sections.add(new Section(".strtab", STRTAB, 0, 0, file.size(), strings.size(), 0, 0, 1, 0));
        long offset = file.add(strings.toArray()).align(Long.BYTES).size();

        file.padTo(offset + HEADER_SIZE);
        for (int i = 1; i < sections.size(); i++) {
            Section section = sections.get(i);

            file.u32(nameOffsets.get(i))
                    .u32(section.type())
                    .u64(section.flags())
                    .u64(section.address());
            file.u64(section.fileOffset()).u64(section.size()).u32(section.link());
            file.u32(section.info()).u64(section.alignment()).u64(section.entrySize());
        }
        return new Table(offset, sections.size(), stringsIndex);
    }

    private Bytes symbols(Bytes strings, ExportedNames names) {
        Bytes symbols = new Bytes().padTo(SYMBOL_SIZE);
        addition.symbols().stream()
                .filter(symbol -> symbol.isDefined() && symbol.isFunction())
                .sorted(Comparator.comparingLong(Symbol::value).thenComparing(Symbol::name))
                .forEach(symbol -> symbols.u32(strings.string(names.of(symbol.name())))
                        .u8(LOCAL_FUNCTION)
                        .u8(0)
                        .u16(indexAt(symbol.value()))
                        .u64(symbol.value())
                        .u64(symbol.size()));
        return symbols;
    }

    private int indexAt(long address) {
        return IntStream.range(0, sections.size())
                .filter(index -> sections.get(index).contains(address))
                .findFirst()
                .orElse(0);
    }
}
