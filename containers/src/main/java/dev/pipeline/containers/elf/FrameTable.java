package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.HandlerTables;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.image.Segments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code .eh_frame}. It only guides analysis, so damage ends the list and is no error. */
final class FrameTable {

    private static final int INDIRECT = 0x80;
    private static final long EXTENDED_LENGTH = 0xffff_ffffL;

    private final Segments image;
    private final Map<Long, Cie> cies = new HashMap<>();
    private final List<Frame> frames = new ArrayList<>();

    private final HandlerTables handlerTables;

    private FrameTable(Segments image) {
        this.image = image;
        handlerTables = new HandlerTables(image);
    }

    static List<Frame> read(Segments image, Optional<ProgramHeader> index, Optional<Section> section) {
        FrameTable table = new FrameTable(image);
        index.ifPresent(header -> untilDamaged(() -> table.readThroughIndex(header.address())));
        if (table.frames.isEmpty()) {
            section.ifPresent(found -> untilDamaged(() -> table.readSection(found)));
        }
        return table.frames.stream()
                .filter(frame -> frame.start() > 0 && frame.end() > frame.start())
                .sorted(Comparator.comparingLong(Frame::start))
                .toList();
    }

    private static void untilDamaged(Runnable reading) {
        try {
            reading.run();
        } catch (MalformedImage damaged) {
            // What was read before the damage stands.
        }
    }

    private void readThroughIndex(long address) {
        Cursor index = image.from(address, ".eh_frame_hdr").skip(1);
        int startEncoding = index.u8();
        int countEncoding = index.u8();
        long start = HandlerTables.pointer(index.skip(1), startEncoding, address);
        // The count matters where the table has no terminator and other data follows it.
        long count =
                countEncoding == HandlerTables.OMITTED ? Long.MAX_VALUE : HandlerTables.number(index, countEncoding);
        readRecords(image.from(start, ".eh_frame"), start, count);
    }

    private void readSection(Section section) {
        readRecords(image.from(section.address(), ".eh_frame").take(section.size()), section.address(), Long.MAX_VALUE);
    }

    private void readRecords(Cursor table, long address, long count) {
        while (table.remaining() > 0 && frames.size() < count) {
            long recordAddress = address + table.position();
            long length = table.u32();
            if (length == 0) {
                return;
            }
            length = length == EXTENDED_LENGTH ? table.i64() : length;
            long bodyAddress = address + table.position();
            Cursor body = table.take(length);
            long distanceToCie = body.u32();
            if (distanceToCie == 0) {
                cies.put(recordAddress, readCie(body, bodyAddress));
            } else {
                Cie cie = cies.get(bodyAddress - distanceToCie);
                if (cie == null) {
                    return;
                }
                frames.add(readFrame(body, recordAddress, bodyAddress, cie));
            }
        }
    }

    private static Cie readCie(Cursor in, long bodyAddress) {
        int version = in.u8();
        String augmentation = in.string();
        long codeAlignment = in.uleb();
        long dataAlignment = in.sleb();
        if (version == 1) { // the return address's register
            in.u8();
        } else {
            in.uleb();
        }
        boolean augmented = augmentation.startsWith("z");
        long dataSize = augmented ? in.uleb() : 0;
        long dataAddress = bodyAddress + in.position();
        Cursor data = in.take(dataSize);
        long personality = 0;
        boolean isIndirect = false;
        int addressEncoding = 0;
        int lsdaEncoding = HandlerTables.OMITTED;
        for (int i = 1; augmented && i < augmentation.length(); i++) {
            switch (augmentation.charAt(i)) {
                case 'R' -> addressEncoding = data.u8();
                case 'L' -> lsdaEncoding = data.u8();
                case 'P' -> {
                    int encoding = data.u8();
                    isIndirect = (encoding & INDIRECT) != 0;
                    personality = HandlerTables.pointer(data, encoding, dataAddress);
                }
                default -> {}
            }
        }
        Frame.Cfa cfa = CfaProgram.atStart(in, new Frame.Expression(), dataAlignment);
        return new Cie(
                augmented,
                augmentation.contains("S"),
                addressEncoding,
                lsdaEncoding,
                personality,
                isIndirect,
                codeAlignment,
                dataAlignment,
                cfa);
    }

    private Frame readFrame(Cursor in, long address, long bodyAddress, Cie cie) {
        long start = HandlerTables.pointer(in, cie.addressEncoding(), bodyAddress);
        long size = HandlerTables.number(in, cie.addressEncoding());
        long dataSize = cie.augmented() ? in.uleb() : 0;
        long dataAddress = bodyAddress + in.position();
        Cursor data = in.take(dataSize);
        boolean hasLsda = cie.lsdaEncoding() != HandlerTables.OMITTED
                && HandlerTables.number(data.at(0), cie.lsdaEncoding()) != 0;
        Optional<Frame.Handlers> handlers = Optional.empty();
        if (hasLsda && cie.personality() != 0) {
            long table = HandlerTables.pointer(data, cie.lsdaEncoding(), dataAddress);

            handlers = Optional.of(new Frame.Handlers(
                    table,
                    cie.personality(),
                    cie.isIndirect(),
                    handlerTables.callSites(table, start),
                    CfaProgram.pushedArguments(in.at(in.position()), start, cie.codeAlignment())));
        }
        Frame.Cfa cfa = CfaProgram.atStart(in, cie.cfa(), cie.dataAlignment());
        return new Frame(start, start + size, address, handlers, cie.signal(), cfa);
    }

    /** What the frames that refer to one common information entry share. */
    private record Cie(
            boolean augmented,
            boolean signal,
            int addressEncoding,
            int lsdaEncoding,
            long personality,
            boolean isIndirect,
            long codeAlignment,
            long dataAlignment,
            Frame.Cfa cfa) {}
}
