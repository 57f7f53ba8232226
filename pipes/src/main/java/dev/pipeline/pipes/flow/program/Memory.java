package dev.pipeline.pipes.flow.program;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The program's bytes by address, as instructions and as numbers. */
public final class Memory {
    /** A segment's file-backed part. */
    private record Part(Range range, ByteBuffer bytes, InstructionSet.@Nullable Decoder decoder) {}

    private final Layout layout;
    private final Part[] parts;
    private final int alignment;
    private final InstructionSet.Decoder nothing;

    Memory(Image image, Architecture architecture) {
        alignment = architecture.instructionSet().alignment();
        Set<Long> descriptors = image.relocations().stream()
                .filter(each -> image.fillOf(each) == Relocation.Fill.DESCRIPTOR)
                .map(Relocation::address)
                .collect(Collectors.toSet());
        List<Part> found = new ArrayList<>();
        List<Range> code = new ArrayList<>();
        List<Range> readOnly = new ArrayList<>();
        for (Segment segment : image.segments()) {
            if (segment.fileSize() > 0) {
                Range range = new Range(segment.address(), segment.address() + segment.fileSize());
                byte[] bytes = image.bytesAt(range.start(), (int) range.size());
                found.add(new Part(
                        range,
                        ByteBuffer.wrap(bytes),
                        segment.isExecutable()
                                ? architecture.instructionSet().decoder(bytes, range.start(), descriptors::contains)
                                : null));
                if (segment.isExecutable()) {
                    code.add(range);
                }
                if (!segment.isWritable()) {
                    // The file's headers are not the same in a recompiled program.
                    long headers = segment.fileOffset() == 0 ? image.headersSize() : 0;
                    Range rest = new Range(Math.min(range.end(), range.start() + headers), range.end());
                    // A Windows program has the slots of its imports among its constants, and the loader fills them.
                    LongSummaryStatistics slots = image.relocations().stream()
                            .filter(each -> each.symbol().isPresent())
                            .mapToLong(Relocation::address)
                            .filter(rest::contains)
                            .summaryStatistics();
                    readOnly.addAll(
                            slots.getCount() == 0
                                    ? List.of(rest)
                                    : List.of(
                                            new Range(rest.start(), slots.getMin()),
                                            new Range(Math.min(rest.end(), slots.getMax() + Long.BYTES), rest.end())));
                }
            }
        }
        parts = found.toArray(new Part[0]);
        layout = new Layout(
                image.machine(),
                image.isPositionIndependent(),
                List.copyOf(code),
                List.copyOf(readOnly),
                Layout.FloatEnvironment.UNTOUCHED);
        nothing = architecture.instructionSet().decoder(new byte[0], 0);
    }

    public Layout layout() {
        return layout;
    }

    public List<Range> ranges() {
        return Arrays.stream(parts).map(Part::range).toList();
    }

    public AddressSet newCodeSet() {
        return new AddressSet(layout.code());
    }

    public boolean isCode(long address) {
        Part part = partAt(address);
        return part != null && part.decoder != null;
    }

    public boolean holds(long address, int width) {
        Part part = partAt(address);
        return part != null && width <= part.range.end() - address;
    }

    /** The end of the bytes that an address is among. */
    public long endOfPart(long address) {
        return requireNonNull(partAt(address)).range.end();
    }

    public InstructionSet.Decoder decoderAt(long address) {
        Part part = partAt(address);
        return part == null || part.decoder == null ? nothing : part.decoder;
    }

    public Instruction decode(long address) {
        return decoderAt(address).decode(address);
    }

    /** The first address from this one on that is neither padding nor a zero, or else the limit. */
    public long skipPadding(long address, long limit) {
        long at = address;
        while (at < limit) {
            Instruction instruction = decode(at);
            if (instruction.isPadding()) {
                at = instruction.end();
            } else if (holds(at, alignment) && number(at, alignment) == 0) {
                at += alignment;
            } else {
                return at;
            }
        }
        return limit;
    }

    /** The little-endian number, without sign, in bytes that {@link #holds} vouches for. */
    public long number(long address, int width) {
        Part part = requireNonNull(partAt(address));
        int offset = (int) (address - part.range.start());
        long number = 0;
        for (int i = width - 1; i >= 0; i--) {
            number = number << Byte.SIZE | Byte.toUnsignedLong(part.bytes.get(offset + i));
        }
        return number;
    }

    private @Nullable Part partAt(long address) {
        for (Part part : parts) {
            if (part.range.contains(address)) {
                return part;
            }
        }
        return null;
    }
}
