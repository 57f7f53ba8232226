package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segments;
import dev.pipeline.containers.image.StringTable;
import dev.pipeline.containers.image.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what only section headers lead to. A program runs without them, so damage means "absent", not an error. */
final class SectionTable {
    private static final int HEADER_SIZE = 64;
    private static final int ESCAPED_INDEX = 0xffff;

    private SectionTable() {}

    static List<Section> sections(byte[] file, Header header, Segments image) {
        try {
            return header.sectionOffset() == 0 ? List.of() : withinImage(read(file, header), image);
        } catch (MalformedImage damaged) {
            return List.of();
        }
    }

    /** The analyses step through each executable section, so together these must be no larger than the code is. */
    private static List<Section> withinImage(List<Section> sections, Segments image) {
        List<Section> cut = sections.stream()
                .map(section -> section.isExecutable()
                        ? section.cutTo(
                                image.from(section.address(), "a section").remaining())
                        : section)
                .toList();
        if (cut.stream().filter(Section::isExecutable).mapToLong(Section::size).sum() > image.fileSize()) {
            throw new MalformedImage("damaged: the executable sections overlap");
        }
        return cut;
    }

    static List<Symbol> symbols(byte[] file, List<Section> sections) {
        try {
            return sections.stream()
                    .filter(section -> section.type() == Section.SYMTAB)
                    .filter(section -> section.link() >= 0 && section.link() < sections.size())
                    .findFirst()
                    .map(table -> SymbolTable.read(
                            contents(file, table),
                            new StringTable(contents(file, sections.get(table.link()))),
                            index -> Optional.empty()))
                    .orElse(List.of());
        } catch (MalformedImage damaged) {
            return List.of();
        }
    }

    static List<Section> read(byte[] file, Header header) {
        // Numbers too large for the file header are kept in the first section header.
        Cursor first = new Cursor(file, header.sectionOffset(), HEADER_SIZE, "the section headers");
        long count = header.sectionCount() == 0 ? first.at(32).u32() : header.sectionCount();
        long namesIndex =
                header.sectionNamesIndex() == ESCAPED_INDEX ? first.at(40).u32() : header.sectionNamesIndex();
        Cursor table = new Cursor(file, header.sectionOffset(), count * HEADER_SIZE, "the section headers");
        Cursor namesRow = table.at(namesIndex * HEADER_SIZE + 24);
        StringTable names = new StringTable(new Cursor(file, namesRow.i64(), namesRow.i64(), "the section names"));
        List<Section> sections = new ArrayList<>();
        while (table.remaining() > 0) {
            Cursor row = table.take(HEADER_SIZE);
            sections.add(new Section(
                    names.at(row.u32()),
                    row.i32(),
                    row.i64(),
                    row.i64(),
                    row.i64(),
                    row.i64(),
                    row.i32(),
                    row.i32(),
                    row.i64(),
                    row.i64()));
        }
        return sections;
    }

    static Cursor contents(byte[] file, Section section) {
        return new Cursor(file, section.fileOffset(), section.size(), "a section");
    }
}
