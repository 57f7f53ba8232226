package dev.pipeline.pipes.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.elf.DynamicEntry;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.ProgramHeader;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Linkable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The recompiled program's file: the original's segments where they were, then the addition's, then new headers and
 * dynamic tables. Leaving the original's dynamic linking as it is keeps its COPY and IRELATIVE relocations, its symbol
 * versions and its RELRO, none of which a linker can be told to make again at given addresses.
 */
final class Output {

    private static final int HEADER_SIZE = 64;
    private static final int PROGRAM_HEADER_SIZE = 56;
    private static final int READ = 4;
    private static final int READ_WRITE = 6;
    private static final int GNU_PROPERTY = 0x6474e553;
    private static final long MAX_PADDING = 16 << 20;

    /** Five segments, thread-local data, the unwind index, the interpreter and the headers' own. */
    private static final int MORE_HEADERS = 9;
    /** The notes and properties, such as the build ID and the CET marks, describe code that is gone. */
    private static final Set<Integer> REPLACED = Set.of(
            ProgramHeader.PHDR, ProgramHeader.INTERP, ProgramHeader.GNU_EH_FRAME, ProgramHeader.NOTE, GNU_PROPERTY);

    private final ElfFile original;
    private final ElfFile addition;
    private final Linkable.Form form;
    private final Linkable platform;
    private final Bytes file = new Bytes();
    /** An added address, less its offset in the file. */
    private final long shift;

    /** Whether the program headers are at the start of the file, where they spare us a great deal of padding. */
    private final boolean headersStay;

    Output(ElfFile original, ElfFile addition, Linkable.Form form, Linkable platform) {
        this.form = form;
        this.platform = platform;
        this.original = original;
        this.addition = addition;
        // The program may read its own file, so every offset stays what it was.
        file.add(original.bytes()).align(platform.pageSize());
        // Before 5.18, Linux finds the program headers as if the whole file were mapped like its first segment.
        long padding = baseAbove(original, platform) - firstShift(original) - file.size();
        headersStay = padding > MAX_PADDING
                && form != Linkable.Form.STATIC_PROGRAM
                && roomForHeaders(original)
                        >= (long) (original.programHeaders().size() + MORE_HEADERS) * PROGRAM_HEADER_SIZE;
        shift = baseAbove(original, platform) - file.size() - (headersStay ? 0 : padding);
        for (Segment segment : addition.segments()) {
            file.padTo(segment.address() - shift).add(addition.bytesAt(segment.address(), (int) segment.fileSize()));
            file.padTo(segment.end() - shift);
        }
        ThreadLocals.move(original, addition, form, platform)
                .ifPresent(move -> file.overwrite(
                        move.address() - shift, original.bytesAt(move.image().start(), (int)
                                move.image().size())));
    }

    /** Where the addition starts. The page between is unmapped, so running off the original's end still faults. */
    static long baseAbove(ElfFile original, Linkable platform) {
        List<Segment> segments = original.segments();
        long end = Math.max(segments.get(segments.size() - 1).end(), firstShift(original) + original.size());
        return roundUp(end, platform.pageSize()) + platform.pageSize();
    }

    private static long firstShift(ElfFile original) {
        Segment first = original.segments().get(0);
        return first.address() - first.fileOffset();
    }

    /** The bytes after the file header that hold only what we drop or move. */
    private static long roomForHeaders(ElfFile original) {
        List<Range> spent = new ArrayList<>(DynamicTables.replacedIn(original));
        original.programHeaders().stream()
                .filter(header -> Set.of(ProgramHeader.PHDR, ProgramHeader.INTERP, ProgramHeader.NOTE)
                        .contains(header.type()))
                .forEach(header -> spent.add(new Range(header.address(), header.address() + header.fileSize())));
        spent.sort(Comparator.comparingLong(Range::start));
        long start = firstShift(original) + HEADER_SIZE;
        long end = start;
        for (Range range : spent) {
            end = range.start() <= roundUp(end, Long.BYTES) ? Math.max(end, range.end()) : end;
        }
        return end - start;
    }

    static long roundUp(long value, long alignment) {
        return Math.floorDiv(value + alignment - 1, alignment) * alignment;
    }

    /** Replaces bytes of the original. */
    void patch(long address, byte[] bytes) {
        Segment segment = original.segmentAt(address).orElseThrow();
        file.overwrite(segment.fileOffset() + address - segment.address(), bytes);
    }

    /** @param kept the frames of the machine code that stays */
    byte[] finish(List<Frame> kept, ExportedNames names) {
        List<ProgramHeader> headers = new ArrayList<>(original.programHeaders());
        headers.removeIf(header -> REPLACED.contains(header.type()));
        for (ProgramHeader header : addition.programHeaders()) {
            if (header.type() == ProgramHeader.LOAD) {
                headers.add(added(
                        header.type(), header.flags(), header.address(), header.memorySize(), platform.pageSize()));
            } else if (header.type() == ProgramHeader.TLS
                    && ThreadLocals.move(original, addition, form, platform).isPresent()) {
                replace(headers, added(header.type(), READ, header.address(), header.memorySize(), header.alignment()));
            }
        }

        long start = nextPage();
        file.padTo(start - shift + (long) (original.programHeaders().size() + MORE_HEADERS) * PROGRAM_HEADER_SIZE);
        headers.add(append(ProgramHeader.GNU_EH_FRAME, READ, UnwindIndex.of(kept, addition, file.size() + shift)));
        (form == Linkable.Form.HARNESS ? Optional.of(platform.interpreter()) : original.interpreter())
                .ifPresent(path -> headers.add(0, append(ProgramHeader.INTERP, READ, (path + '\0').getBytes(UTF_8))));
        // A static program relocates itself, if at all, and the addition needs nothing.
        Optional<DynamicTables> dynamic = form == Linkable.Form.STATIC_PROGRAM
                ? Optional.empty()
                : Optional.of(new DynamicTables(
                        original,
                        addition,
                        form,
                        platform,
                        file.align(Long.BYTES).size() + shift));
        dynamic.ifPresent(tables -> file.add(tables.tables()));
        headers.add(added(ProgramHeader.LOAD, READ, start, file.size() + shift - start, platform.pageSize()));

        Sections sections = new Sections(original, addition, shift);
        dynamic.ifPresent(tables -> {
            nextPage();
            ProgramHeader entries = append(ProgramHeader.DYNAMIC, READ_WRITE, tables.entries());
            headers.add(
                    added(ProgramHeader.LOAD, READ_WRITE, entries.address(), entries.fileSize(), platform.pageSize()));
            replace(headers, entries);
            // The old tables stay what a linker should see, unless the headers have taken their room.
            sections.moveDynamic(
                    new Range(entries.address(), entries.address() + entries.fileSize()),
                    headersStay
                            ? tables.placed()
                            : Map.of(
                                    DynamicEntry.STRTAB,
                                    requireNonNull(tables.placed().get(DynamicEntry.STRTAB))));
        });

        long table = headersStay ? HEADER_SIZE : start - shift;
        long tableSize = (headers.size() + 1L) * PROGRAM_HEADER_SIZE;
        headers.add(
                0,
                new ProgramHeader(
                        ProgramHeader.PHDR,
                        READ,
                        table,
                        table + firstShift(original),
                        tableSize,
                        tableSize,
                        Long.BYTES));
        file.overwrite(table, encode(headers));
        Sections.Table sectionTable = sections.appendTo(file, names);
        file.add(appendedData());
        byte[] headerBytes = Arrays.copyOf(original.bytes(), HEADER_SIZE);
        ByteBuffer header = Bytes.view(headerBytes);
        header.putLong(24, form == Linkable.Form.LIBRARY ? original.entry() : addition.entry())
                .putLong(32, table)
                .putLong(40, sectionTable.offset());
        header.putShort(56, (short) headers.size()).putShort(58, (short) Sections.HEADER_SIZE);
        header.putShort(60, (short) sectionTable.count()).putShort(62, (short) sectionTable.namesIndex());
        file.overwrite(0, headerBytes);
        return file.toArray();
    }

    /** What follows all that the original's headers describe. A program may look for it from the end of its file. */
    private byte[] appendedData() {
        byte[] bytes = original.bytes();
        ByteBuffer header = Bytes.view(bytes);
        LongStream.Builder ends =
                LongStream.builder().add(header.getLong(40) + (long) Sections.HEADER_SIZE * header.getChar(60));
        original.programHeaders().forEach(each -> ends.add(each.fileOffset() + each.fileSize()));
        original.sections().stream()
                .filter(section -> !section.isAllocated())
                .forEach(section -> ends.add(section.fileOffset() + section.size()));
        long end = ends.build().filter(each -> each <= bytes.length).max().orElse(bytes.length);
        return Arrays.copyOfRange(bytes, (int) end, bytes.length);
    }

    private ProgramHeader append(int type, int flags, byte[] content) {
        long address = file.size() + shift;
        file.add(content);
        return added(type, flags, address, content.length, type == ProgramHeader.INTERP ? 1 : Integer.BYTES);
    }

    private static void replace(List<ProgramHeader> headers, ProgramHeader header) {
        headers.removeIf(old -> old.type() == header.type());
        headers.add(header);
    }

    private long nextPage() {
        return file.align(platform.pageSize()).size() + shift;
    }

    private ProgramHeader added(int type, int flags, long address, long size, long alignment) {
        return new ProgramHeader(type, flags, address - shift, address, size, size, alignment);
    }

    private static byte[] encode(List<ProgramHeader> headers) {
        Bytes table = new Bytes();
        for (ProgramHeader header : headers) {
            table.u32(header.type()).u32(header.flags()).u64(header.fileOffset());
            table.u64(header.address()).u64(header.address());
            table.u64(header.fileSize()).u64(header.memorySize()).u64(header.alignment());
        }
        return table.toArray();
    }
}
