package dev.pipeline.pipes.c.passes;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeNames;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Block;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.passes.FrameCuts.Span;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Splits a frame into the variables that {@link FrameCuts} finds. Those whose address is not taken become values. */
final class Locals {
    private static final int USUAL_ALIGNMENT = 16;

    private static final int MOST_SPARE = 1024;
    private static final int MOST_WORDS_READ_OF_TEXT = 4;

    private final Graph graph;
    private final Program program;
    private final Node frame;
    private final Slot whole;
    private final List<Node> accesses = new ArrayList<>();
    private final List<Escape> escapes = new ArrayList<>();
    private final NavigableMap<Long, Declared> declared = new TreeMap<>();

    private Locals(Graph graph, Program program, Node frame) {
        this.graph = graph;
        this.program = program;
        this.frame = frame;
        whole = frame.detail(Slot.class);
        List<List<Node>> users = graph.users();
        for (Node node : graph.nodes()) {
            for (int i = 0; i < node.inputs().size() && node.base().equals(node); i++) {
                if (!node.input(i).base().equals(frame)) {
                    continue;
                }
                if (i == 0
                        && (node.is(Op.LOAD) || node.is(Op.STORE))
                        && Promotion.typeOf(node).bits() > 0) {
                    accesses.add(node);
                } else {
                    escapes.add(Escape.of(node.input(i).offset(), node, i, users, program.types()));
                }
            }
        }
        // Where the stack pointer then is, is not on record. It is at the frame's start if the addresses that are taken
        // fit.
        SortedMap<Long, Declared> above = program.notes().frame();
        if (whole.role() == Slot.Role.FRAME
                && escapes.stream().anyMatch(each -> above.containsKey(each.offset()))
                && above.entrySet().stream()
                        .allMatch(each -> each.getKey() >= 0
                                && program.types().sizeOf(each.getValue().type()) > 0
                                && each.getKey()
                                                + program.types()
                                                        .sizeOf(each.getValue().type())
                                        <= whole.size())) {
            declared.putAll(above);
        }
        if (whole.role() == Slot.Role.FRAME) {
            program.notes().stack().forEach((offset, variable) -> {
                if (program.types().sizeOf(variable.type()) > 0 && offset < 0 && offset >= -whole.size()) {
                    declared.put(whole.size() + offset, variable);
                }
            });
        }
    }

    static void split(Graph graph, Program program) {
        graph.sortBlocks();
        graph.rewrite(Locals::withOffsetFirst);
        graph.removeDead();
        Set<Node> kept = graph.nodes().stream()
                .filter(node ->
                        node.findDetail(Access.class).filter(Access::isVolatile).isPresent() && node.is(Op.STORE))
                .map(node -> node.input(0))
                .filter(address -> address.findDetail(Slot.class)
                        .filter(slot -> slot.role() == Slot.Role.LOCAL)
                        .isPresent())
                .collect(Collectors.toSet());
        List<Node> frames = graph.nodes().stream()
                .flatMap(node -> node.inputs().stream())
                .filter(node -> node.is(Op.SLOT)
                        && node.detail(Slot.class).role() != Slot.Role.VARIABLE
                        && !kept.contains(node))
                .distinct()
                .toList();
        frames.forEach(frame -> new Locals(graph, program, frame).split());
        if (!frames.isEmpty()) {
            Simplification.apply(graph);
            Simplification.apply(graph);
        }
    }

    /** In {@code frame + index + offset}, it is the offset that tells which array is meant. */
    private static Node withOffsetFirst(Builder build, Node node) {
        Node sum = node.base();
        if (!node.is(Op.ADD) || !sum.is(Op.ADD)) {
            return node;
        }
        int place = sum.input(0).base().is(Op.SLOT) ? 0 : 1;
        Node index = sum.input(1 - place);
        long offset = node.offset() + index.offset();
        return !sum.input(place).base().is(Op.SLOT) || index.is(Op.CONSTANT) || offset == 0
                ? node
                : build.make(Op.ADD, Basic.U64, build.plus(sum.input(place), offset), index.base());
    }

    private void split() {
        if (escapes.stream().anyMatch(each -> each.offset() > whole.size() || each.offset() < 0)
                || (whole.name().equals(Slot.OWN_ARGUMENTS)
                        && (!escapes.isEmpty()
                                || accesses.stream()
                                        .anyMatch(node -> FrameCuts.spanOf(node).end() > whole.size())))) {
            program.guess("it has no more stack arguments than it shows");
        }
        List<Span> known = declared.entrySet().stream()
                .map(each -> new Span(
                        each.getKey(),
                        each.getKey() + program.types().sizeOf(each.getValue().type())))
                .toList();
        boolean returnsTwice = graph.nodes().stream().anyMatch(node -> node.calls(Callee.Trait.RETURNS_TWICE));
        NavigableMap<Long, Node> slots = new TreeMap<>();
        Map<Node, Promotion> promoted = new HashMap<>();
        Builder anywhere = new Builder(graph, graph.entry());
        List<Span> spans = new FrameCuts(
                        whole.size(),
                        program.architecture().returnAddressBytes(),
                        accesses,
                        escapes,
                        known,
                        this::isGuard)
                .variables();
        NavigableMap<Long, List<Node>> byStart = new TreeMap<>();
        spans.forEach(span -> byStart.put(span.start(), new ArrayList<>()));
        dropGuard();
        accesses.forEach(
                node -> byStart.floorEntry(node.input(0).offset()).getValue().add(node));
        for (Span span : spans) {
            List<Node> own = requireNonNull(byStart.get(span.start()));
            List<Escape> exits =
                    escapes.stream().filter(each -> span.holds(each.offset())).toList();
            boolean isValue = exits.isEmpty()
                    && !returnsTwice
                    && !own.isEmpty()
                    && !declared.containsKey(span.start())
                    && (span.end() - span.start() <= Long.BYTES
                            || own.stream()
                                    .allMatch(node -> node.input(0).offset() == span.start()
                                            && (Promotion.typeOf(node).equals(Promotion.typeOf(own.get(0)))
                                                    || (span.end() - span.start() == 2 * Long.BYTES
                                                            && (Promotion.typeOf(node) instanceof CType.Vector
                                                                    || Promotion.typeOf(node)
                                                                                    .bits()
                                                                            <= Long.SIZE)))));
            if (isValue) {
                Promotion promotion = new Promotion(graph, own, span);
                own.forEach(node -> promoted.put(node, promotion));
            }
            slots.put(span.start(), anywhere.slot(slotFor(span, own, exits)));
        }
        if (spans.stream()
                                .filter(span -> escapes.stream().anyMatch(each -> span.holds(each.offset())))
                                .count()
                        > 0
                && spans.size() > 1) {
            program.guess("no pointer leads from one of its local variables to another");
        }
        rewrite(slots, promoted);
    }

    /** It has bounded the variables below it, and its test is gone. */
    private void dropGuard() {
        List<Node> unread = accesses.stream()
                .filter(store -> store.is(Op.STORE) && store.input(1).is(Op.LOAD) && isGuard(store.input(1)))
                .filter(store -> accesses.stream()
                        .noneMatch(load -> load.is(Op.LOAD)
                                && load.input(0).offset() == store.input(0).offset()))
                .toList();
        unread.forEach(store -> store.block().nodes().remove(store));
        accesses.removeAll(unread);
    }

    /** Whether a load gives the stack protector's word, which is the thread's or a variable of the C library. */
    private boolean isGuard(Node load) {
        Node place = load.input(0);
        int space = load.detail(Access.class).space();
        return space != 0
                ? place.is(Op.CONSTANT)
                        && program.dialect().wordAt(space, place.number()).isPresent()
                : program.addressIn(place).isPresent()
                        && new Globals(program).at(place.number()).name().startsWith("__stack_chk_guard");
    }

    private void rewrite(NavigableMap<Long, Node> slots, Map<Node, Promotion> promoted) {
        Map<Block, Map<Promotion, Node>> current = new HashMap<>();
        graph.rewrite((build, node) -> {
            Promotion promotion = promoted.get(node);
            if (promotion != null) {
                return promotion.replace(build, node, current.computeIfAbsent(node.block(), unused -> new HashMap<>()));
            }
            Map.Entry<Long, Node> slot = node.base().equals(frame) ? slots.floorEntry(node.offset()) : null;
            return slot == null ? node : build.plus(slot.getValue(), node.offset() - slot.getKey());
        });
        promoted.values().stream().distinct().forEach(Promotion::connect);
        Map.Entry<Long, Node> first = slots.floorEntry(0L);
        if (first != null) {
            Node start = new Builder(graph, graph.entry()).plus(first.getValue(), -first.getKey());
            if (graph.entry().nodes().remove(start)) {
                graph.entry().nodes().add(0, start);
            }
            frame.replaceWith(start);
        }
    }

    private Slot slotFor(Span span, List<Node> own, List<Escape> exits) {
        long size = span.end() - span.start();
        Optional<Declared> named = Optional.ofNullable(declared.get(span.start()))
                .filter(each -> program.types().sizeOf(each.type()) == size);
        CType type = named.map(Declared::type).orElseGet(() -> typeOf(span, own, exits));
        long distance = whole.alignment() > USUAL_ALIGNMENT && whole.role() == Slot.Role.FRAME && !exits.isEmpty()
                ? whole.alignment()
                : 0;
        long offset = whole.role() == Slot.Role.FRAME ? span.start() - whole.size() : 0;
        if (whole.role() == Slot.Role.FRAME
                && !isAligned(span.start())
                && exits.stream()
                        .anyMatch(each -> isAligned(each.offset()) && span.end() - each.offset() >= USUAL_ALIGNMENT)) {
            program.guess("nothing needs a part of a local variable to be aligned more than the whole");
        }
        String name = Optional.ofNullable(program.notes().stack().get(offset))
                .or(() -> named)
                .map(Declared::name)
                .orElse("");
        return new Slot(Slot.Role.VARIABLE, size, (int) distance, type, name, offset);
    }

    /** The stack pointer was aligned before the call that made this frame. */
    private boolean isAligned(long place) {
        return (place - whole.size() - program.architecture().returnAddressBytes()) % USUAL_ALIGNMENT == 0;
    }

    private CType typeOf(Span span, List<Node> own, List<Escape> exits) {
        long size = span.end() - span.start();
        Optional<CType> expected = exits.stream()
                .filter(each -> each.offset() == span.start()
                        && program.types().sizeOf(each.type()) == size
                        && explains(each, own))
                .map(Escape::type)
                .findFirst();
        // A struct that was found may be larger than this object of it.
        expected = expected.or(() -> exits.stream()
                .filter(each -> each.offset() == span.start()
                        && each.type() instanceof CType.Tagged
                        && each.reach() == Escape.Reach.UPWARDS
                        && explains(each, own)
                        && program.types().sizeOf(each.type()) > size
                        && program.types().sizeOf(each.type()) < size + MOST_SPARE)
                .map(Escape::type)
                .findFirst());
        if (expected.isPresent()) {
            return expected.get().equals(Basic.VARIABLE_ARGUMENTS.element())
                    ? Basic.VARIABLE_ARGUMENTS
                    : expected.get();
        }

        List<Struct.Field> candidates = new ArrayList<>();
        declared.subMap(span.start(), span.end())
                .forEach((offset, each) -> candidates.add(new Struct.Field(
                        TypeNames.plain(each.name()) + "_" + Long.toHexString(offset),
                        offset,
                        program.types().sizeOf(each.type()),
                        each.type(),
                        0,
                        0)));
        exits.stream()
                .filter(each -> each.type() instanceof CType.Tagged && explains(each, own))
                .forEach(each -> candidates.add(
                        new Struct.Field(each.offset(), program.types().sizeOf(each.type()), each.type())));
        program.types()
                .found()
                .frame()
                .filter(unused -> whole.role() == Slot.Role.FRAME)
                .ifPresent(found -> found.fields().stream()
                        .filter(field -> span.holds(field.offset()))
                        .forEach(field -> candidates.add(clipped(field, span))));
        own.forEach(node -> candidates.add(new Struct.Field(
                node.input(0).offset(),
                program.types().sizeOf(Promotion.typeOf(node)),
                Promotion.typeOf(node).toSigned())));
        NavigableMap<Long, Struct.Field> fields = Struct.apart(candidates.stream()
                .filter(field -> field.size() > 0 && field.end() <= span.end())
                .toList());
        boolean isBytes = fields.values().stream()
                        .allMatch(field -> (field.type() instanceof CType.Array array ? array.element() : field.type())
                                .equals(Basic.CHAR))
                || (own.stream()
                                        .filter(node -> node.is(Op.LOAD) && node.bits() >= Integer.SIZE)
                                        .count()
                                <= MOST_WORDS_READ_OF_TEXT
                        && exits.stream()
                                .allMatch(each -> each.reach() == Escape.Reach.TEXT
                                        || (each.offset() == span.start()
                                                && each.type().bits() == Byte.SIZE))
                        && exits.stream().anyMatch(each -> each.type().equals(Basic.CHAR)));
        if (fields.size() == 1 && fields.firstEntry().getValue().size() == size) {
            return fields.firstEntry().getValue().type();
        }
        if (isBytes) {
            return new CType.Array(Basic.CHAR, size);
        }

        // Patches and models name the struct, so its tag comes from what no edit changes.
        String stem = "local_" + Addresses.digits(program.entry()) + "_"
                + (whole.role() == Slot.Role.FRAME
                        ? Long.toHexString(whole.size() - span.start())
                        : Long.toHexString(whole.size()) + "_" + Long.toHexString(Math.abs(span.start())) + "_");
        long alike = program.types().made().stream()
                .filter(other -> other.name().startsWith(stem))
                .count();
        return program.types()
                .defineLocal(new Struct(
                        whole.role() == Slot.Role.FRAME ? stem : stem + alike,
                        size,
                        fields.values().stream()
                                .map(field -> new Struct.Field(
                                        field.declared(),
                                        field.offset() - span.start(),
                                        field.size(),
                                        field.type(),
                                        0,
                                        0))
                                .toList()));
    }

    /** A struct that was found has only the fields that its users access, and the frame's owner may fill many more. */
    private boolean explains(Escape exit, List<Node> accesses) {
        return !(exit.type() instanceof CType.Tagged tagged && Struct.isNamedByPlace(tagged.tag()))
                || accesses.stream()
                                .map(FrameCuts::spanOf)
                                .filter(span -> span.end() - span.start() <= Long.BYTES
                                        && span.start() >= exit.offset()
                                        && span.start()
                                                < exit.offset()
                                                        + program.types().sizeOf(tagged)
                                        && program.types().structOf(tagged).stream()
                                                .allMatch(struct -> struct.fieldsAt(span.start() - exit.offset())
                                                        .isEmpty()))
                                .count()
                        <= 1;
    }

    private Struct.Field clipped(Struct.Field field, Span span) {
        if (!(field.type() instanceof CType.Array array) || field.end() <= span.end()) {
            return field;
        }
        long unit = field.size() / array.count();
        long count = (span.end() - field.offset()) / unit;
        return new Struct.Field(
                field.offset(), count * unit, count == 1 ? array.element() : new CType.Array(array.element(), count));
    }
}
