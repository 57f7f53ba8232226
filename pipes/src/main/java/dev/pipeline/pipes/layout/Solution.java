package dev.pipeline.pipes.layout;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.graph.DepthFirst;
import dev.pipeline.containers.graph.Digraph;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.layout.Pointee.Link;
import dev.pipeline.pipes.layout.Summary.Way;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The types of the whole program. */
record Solution(Map<Long, Function> functions, SortedMap<String, Struct> structs) {
    /** Structs that hold each other twice over would otherwise double at each level. */
    private static final int MAX_SHAPES = 512;
    /** The part for the function whose key is the argument. */
    static final Selector<Solution, Solution> FUNCTION =
            Codec.selector("function", (solution, key) -> solution.only(Addresses.parseDigits(key)));

    /** The targets of that function's parameters and result. */
    static final Selector<Solution, Targets> SIGNATURE = Codec.selector(
            "signature",
            (solution, key) -> solution.at(Addresses.parseDigits(key)).targets.signature());

    static final Container<Solution> CONTAINER = Codec.of(Solution.class, List.of(FUNCTION, SIGNATURE));

    /** The offsets of the frame's fields count from the return address, so they are negative.
     *
     * @param held the structs that it passes a part of its frame as
     */
    record Function(Targets targets, List<Struct.Field> frame, List<String> held) {}

    static Solution of(Map<Long, Summary> summaries, Declarations declarations, CallingConvention convention) {
        Heap heap = new Heap(summaries);
        Merger merger = new Merger(heap, declarations);
        DeclaredFlow declared = new DeclaredFlow(heap, declarations, convention);
        declared.seed(summaries);
        merger.mergeStructs();
        merger.mergeAlike();
        merger.mergeByPlace();
        merger.findSteps();
        declared.adopt();
        declared.spread();
        embed(heap);
        merger.fillUnknown();
        return TypeBuilder.describe(heap);
    }

    AnalyzeDataLayout.Overview overview() {
        NavigableMap<Long, CType> globals = new TreeMap<>();
        functions
                .values()
                .forEach(function -> function.targets
                        .byOrigin()
                        .tailMap(Origin.global(0))
                        .forEach((origin, type) -> globals.put(origin.number(), type)));
        Map<Long, List<CType>> pointedTo = new LinkedHashMap<>();
        functions.forEach((entry, function) -> pointedTo.put(
                entry, function.targets.byOrigin().values().stream().distinct().toList()));
        return new AnalyzeDataLayout.Overview(structs, globals, pointedTo);
    }

    private Function at(long entry) {
        return functions.getOrDefault(entry, new Function(Targets.NONE, List.of(), List.of()));
    }

    private Solution only(long entry) {
        SortedMap<String, Struct> used = new TreeMap<>();
        for (CType target : at(entry).targets.byOrigin().values()) {
            Optional.of(target instanceof CType.Array table ? table.element() : target)
                    .filter(CType.Tagged.class::isInstance)
                    .map(named -> structs.get(((CType.Tagged) named).tag()))
                    .ifPresent(struct -> used.put(struct.name(), struct));
        }
        at(entry).held.forEach(name -> used.put(name, requireNonNull(structs.get(name))));
        return new Solution(Map.of(entry, at(entry)), used);
    }

    /** The frame's size comes from the IR alone, and is 0 where that has none. So no merge can change it. */
    Types typesOf(long entry, long frameSize, SortedMap<Long, Targets> signatures, SortedMap<Long, Integer> assigned) {
        SortedMap<Origin, CType> targets = new TreeMap<>(at(entry).targets.byOrigin());
        SortedMap<String, Struct> used = only(entry).structs;
        if (frameSize > 0) {
            String name = "frame_" + Addresses.digits(entry);
            List<Struct.Field> fields = at(entry).frame.stream()
                    .filter(field -> field.offset() >= -frameSize)
                    .map(field -> new Struct.Field(frameSize + field.offset(), field.size(), field.type()))
                    .toList();
            targets.put(Origin.FRAME, new CType.Tagged(name));
            used.put(name, new Struct(name, frameSize, fields));
        }
        return new Types(new Targets(targets, at(entry).targets.reaches()), used, signatures, assigned);
    }

    /**
     * Where a flow did not merge, copies the fields of its target into its source: a struct in a frame or in another struct, or
     * the characters of a string. Nothing goes the other way, so a frame stays its function's own.
     */
    private static void embed(Heap heap) {
        int size = heap.objects.size();
        Map<Integer, Set<Link>> parts = new HashMap<>();
        for (Link link : heap.links) {
            Pointee whole = link.from().leader();
            Pointee part = link.to().leader();
            if (whole != part && link.way() != Way.RETURN && link.way() != Way.SPILL) {
                parts.computeIfAbsent(whole.id, unused -> new LinkedHashSet<>())
                        .add(new Link(whole, link.offset(), part, link.way()));
            }
        }
        Digraph holds = Digraph.of(
                size,
                id -> parts.getOrDefault(id, Set.of()).stream()
                        .map(link -> link.to().id)
                        .toList());
        for (int id : new DepthFirst(holds, IntStream.range(0, size).boxed().toList()).postorder()) {
            parts.getOrDefault(id, Set.of()).forEach(Solution::copy);
        }
    }

    private static void copy(Link link) {
        Pointee whole = link.from();
        Pointee part = link.to();
        if (Math.max(whole.shapes.all().size(), part.shapes.all().size()) > MAX_SHAPES
                || (link.way() == Way.SHIFT && part.struct)
                || !Merger.fits(whole, part, link.offset())) {
            return;
        }
        part.shapes.all().forEach(shape -> whole.shapes.add(shape.inside(link.offset())));
        part.contents.forEach((offset, content) -> whole.contents.merge(
                link.offset() + offset, content, (own, inner) -> own.leader().isUnknown() ? inner : own));
    }
}
