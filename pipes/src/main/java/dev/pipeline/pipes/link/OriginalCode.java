package dev.pipeline.pipes.link;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.elf.Section;
import dev.pipeline.containers.image.Frame;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Range;
import dev.pipeline.engine.Key;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet;
import dev.pipeline.pipes.machine.Semantics;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which bytes of the original are machine code. An executable segment may also hold headers, tables and constants, and
 * hand-written assembly keeps data between its functions.
 */
final class OriginalCode {
    private static final Set<Semantics.Flow> DIRECT =
            Set.of(Semantics.Flow.CALL, Semantics.Flow.JUMP, Semantics.Flow.CONDITIONAL_JUMP);

    private final ElfFile original;
    private final Architecture architecture;
    private final long origin;
    /** By offset from the origin, as are the two below. */
    private final BitSet erased = new BitSet();

    private final BitSet lifted = new BitSet();
    private final BitSet framed = new BitSet();
    private final BitSet kept = new BitSet();

    OriginalCode(
            ElfFile original,
            Model model,
            List<Cfg> functions,
            Map<Key, References> references,
            boolean keepsEntryPoint) {
        Layout layout = model.layout();
        this.original = original;
        architecture = Architectures.of(layout);
        this.origin = original.segments().get(0).address();
        original.frames().forEach(frame -> mark(framed, frame.start(), frame.end()));
        Set<Long> doubtful = doubtful(functions, model);
        functions.stream()
                .filter(function -> !doubtful.contains(function.entry()))
                .forEach(function -> markBlocks(lifted, function));
        markCode(layout);

        Set<Long> importAddresses = Stubs.importAddresses(original).keySet();
        LongConsumer spare = address -> {
            if (isErased(address) && !lifted.get(offset(address)) && !importAddresses.contains(address)) {
                spareDataAt(offset(address));
            }
        };
        references.forEach((key, found) -> {
            if (!doubtful.contains(Addresses.entryOf(key))) {
                found.named().forEach(spare::accept);
            }
        });
        original.relocations().stream()
                .filter(relocation -> relocation.symbol().isEmpty())
                .forEach(relocation -> spare.accept(relocation.addend()));
        doubtful.forEach(spare::accept);
        if (!layout.positionIndependent()) {

            original.segments().stream()
                    .filter(segment -> !segment.isExecutable())
                    .forEach(segment -> forEachWord(segment, spare));
        }
        // A PLT without unwind entries looks like data, since words point into it. The dispatcher must still know an
        // import by its address.
        Stubs.importJumps(original, architecture.linkable())
                .forEach((address, jump) -> mark(erased, address, address + jump.length));
        model.nativeFunctions()
                .forEach(function -> function.code().forEach(range -> mark(kept, range.start(), range.end())));
        functions.stream()
                .filter(function -> keepsEntryPoint && function.entry() == model.entryPoint())
                .forEach(this::keepWithStubs);
        erased.andNot(kept);
    }

    private void keepWithStubs(Cfg function) {
        markBlocks(kept, function);
        for (Block block : function.blocks().values()) {
            Instruction last = decode(block.last());
            if (DIRECT.contains(last.flow())
                    && block.exit().edges().stream()
                            .flatMap(edge -> edge.called().stream())
                            .anyMatch(Callee.Imported.class::isInstance)) {
                Instruction jump = decode(last.relative());
                while (jump.flow() == Semantics.Flow.NEXT) {
                    jump = decode(jump.end());
                }
                mark(kept, last.relative(), jump.end());
            }
        }
    }

    private Instruction decode(long address) {
        return architecture
                .instructionSet()
                .decoder(original.bytesAt(address, 2 * Long.BYTES), address)
                .decode(address);
    }

    /** The unwind entries of the machine code that still runs. */
    List<Frame> keptFrames() {
        return original.frames().stream()
                .filter(frame -> original.isCode(frame.start())
                        && !kept.get(offset(frame.start()), offset(frame.end())).isEmpty())
                .toList();
    }

    boolean isErased(long address) {
        return original.isCode(address) && erased.get(offset(address));
    }

    /** From the first byte of code to the last. */
    Range extent() {
        return new Range(origin + Math.max(0, erased.nextSetBit(0)), origin + erased.length());
    }

    void eraseIn(Output output) {
        for (Range range : ranges(erased)) {
            byte[] traps = new byte[(int) range.size()];
            Arrays.fill(traps, architecture.linkable().trap());
            output.patch(range.start(), traps);
        }
    }

    private void forEachWord(Segment segment, LongConsumer action) {
        long start = Output.roundUp(segment.address(), Long.BYTES);
        LongBuffer words =
                Bytes.view(original.bytesAt(start, (int) segment.fileSize())).asLongBuffer();
        while (words.hasRemaining()) {
            action.accept(words.get());
        }
    }

    /**
     * The functions that may be data, since a pointer to a table among the code looks like one to a function. Their bytes stay.
     * If one is a function after all, the program calls the lifted form and a library the original, which calls nothing.
     */
    private Set<Long> doubtful(List<Cfg> functions, Model model) {
        Set<Long> vouchedFor = new HashSet<>(List.of(model.entryPoint()));
        original.roots().forEach(root -> vouchedFor.add(root.address()));
        Stream.concat(original.symbols().stream(), original.dynamicSymbols().stream())
                .filter(Symbol::isFunction)
                .forEach(symbol -> vouchedFor.add(symbol.value()));
        BitSet decoded = new BitSet();
        for (Cfg function : functions) {
            markBlocks(decoded, function);
            function.edges()
                    .flatMap(edge -> edge.called().stream())
                    .filter(callee -> !(callee instanceof Callee.Indirect))
                    .forEach(callee -> {
                        vouchedFor.add(function.entry());
                        if (callee instanceof Callee.Local local) {
                            vouchedFor.add(local.entry());
                        }
                    });
        }
        // The C library's start-up code has an unwind entry even in a program that was built without.
        boolean hasUnwindTables = functions.stream()
                .filter(function -> function.entry() != model.entryPoint())
                .anyMatch(function -> framed.get(offset(function.entry())));
        return functions.stream()
                .filter(function -> !framed.get(offset(function.entry())))
                .filter(function -> function.edges().anyMatch(Edge.Abnormal.INVALID_INSTRUCTION::equals)
                        || (!vouchedFor.contains(function.entry())
                                && (hasUnwindTables || isFollowedByData(function, decoded))))
                .map(Cfg::entry)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private boolean isFollowedByData(Cfg function, BitSet decoded) {
        long end = function.blocks().lastEntry().getValue().end();
        int next = decoded.nextSetBit(offset(end));
        byte[] gap = original.bytesAt(end, next < 0 ? 1 : next - offset(end));
        InstructionSet.Decoder decoder = architecture.instructionSet().decoder(gap, 0);
        long at = 0;
        while (at < gap.length) {
            Instruction filler = decoder.decode(at);
            if (!filler.isPadding()) {
                return true;
            }
            at = filler.end();
        }
        return false;
    }

    private void markBlocks(BitSet bits, Cfg function) {
        function.blocks().values().forEach(block -> mark(bits, block.start(), block.end()));
    }

    /** Without section headers, a segment's code reaches from the first known instruction to the last. */
    private void markCode(Layout layout) {
        List<Section> sections = original.sections().stream()
                .filter(section -> section.isAllocated() && section.isExecutable())
                .toList();
        sections.forEach(section -> mark(erased, section.address(), section.address() + section.size()));
        for (Section section : sections) {
            // The bytes that only align it may be the room that a jump needs at the end of the one before.
            int before = original.isCode(section.address()) ? erased.previousSetBit(offset(section.address()) - 1) : -1;
            if (before >= 0
                    && offset(section.address()) - before <= section.alignment()
                    && original.sections().stream().noneMatch(other -> other.contains(section.address() - 1))) {
                erased.set(before, offset(section.address()));
            }
        }
        erased.or(lifted);
        if (sections.isEmpty()) {
            erased.or(framed);
            for (Range segment : layout.code()) {
                int first = erased.nextSetBit(offset(segment.start()));
                int last = erased.previousSetBit(offset(segment.end() - 1));
                if (first >= 0 && first < last) {
                    erased.set(first, last);
                }
            }
        }
    }

    /** Data reaches to the nearest instructions on either side. The start of a frame is a function, and not data. */
    private void spareDataAt(int at) {
        int start = lifted.previousSetBit(at) + 1;
        int end = nextOrEnd(lifted, at);
        if (!framed.get(at)) {
            start = Math.max(start, framed.previousSetBit(at) + 1);
            end = Math.min(end, nextOrEnd(framed, at));
        } else if (original.frames().stream().anyMatch(frame -> frame.start() == origin + at)
                || !lifted.get(Math.max(0, start - 1))
                || framed.nextClearBit(Math.max(0, start - 1)) < at) {
            return;
        }
        erased.clear(start, end);
    }

    private int nextOrEnd(BitSet bits, int from) {
        int next = bits.nextSetBit(from);
        return next < 0 ? Math.max(from, erased.length()) : next;
    }

    private void mark(BitSet bits, long start, long end) {
        original.segmentAt(start).filter(segment -> original.isCode(start)).ifPresent(segment -> {
            long fileEnd = segment.address() + segment.fileSize();
            bits.set(offset(start), offset(Math.max(start, Math.min(end, fileEnd))));
        });
    }

    private List<Range> ranges(BitSet bits) {
        List<Range> ranges = new ArrayList<>();
        for (int start = bits.nextSetBit(0); start >= 0; ) {
            int end = bits.nextClearBit(start);
            ranges.add(new Range(origin + start, origin + end));
            start = bits.nextSetBit(end);
        }
        return ranges;
    }

    private int offset(long address) {
        return Math.toIntExact(address - origin);
    }
}
