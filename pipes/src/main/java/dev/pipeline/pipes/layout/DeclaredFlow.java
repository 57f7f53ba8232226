package dev.pipeline.pipes.layout;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.layout.Pointee.Link;
import dev.pipeline.pipes.layout.Summary.Way;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries declared types along the flows. A value is what it is handed over as; a parameter is what all its callers agree on; and a field of a declared struct points to what that says. */
final class DeclaredFlow {
    private static final int MOST_ROUNDS = 12;

    private final Heap heap;
    private final Declarations declarations;
    private final CallingConvention convention;
    private final Map<String, Map<String, CType>> imports = new HashMap<>();
    private final Deque<Pointee> unopened = new ArrayDeque<>();

    DeclaredFlow(Heap heap, Declarations declarations, CallingConvention convention) {
        this.heap = heap;
        this.declarations = declarations;
        this.convention = convention;
    }

    /** What the program's own declarations say holds whatever the accesses show, and keeps objects from merging. */
    void seed(Map<Long, Summary> summaries) {
        heap.targets.forEach((entry, targets) -> {
            Summary summary = summaries.get(entry);
            Declarations.Notes notes = declarations.notesOn(entry);
            Map<String, CType> types =
                    typesOf(Optional.ofNullable(declarations.functions().get(entry)), notes.parameters());
            notes.written()
                    .forEach((address, variable) -> Stream.of(Origin.Sort.LOAD, Origin.Sort.CALL)
                            .flatMap(sort -> Stream.ofNullable(targets.get(new Origin(sort, address))))
                            .forEach(object -> point(object, variable.type(), true)));
            targets.headMap(Origin.FRAME).forEach((origin, object) -> {
                if (summary != null
                        && (origin.equals(Origin.RETURNED)
                                || origin.number() < summary.arguments().size())) {
                    point(
                            object,
                            types.get(
                                    origin.equals(Origin.RETURNED)
                                            ? ""
                                            : summary.arguments().get((int) origin.number())),
                            true);
                }
            });
        });
        heap.uses.forEach((use, object) -> {
            if (typeOf(use) instanceof CType.Int) {
                object.signs.add(Summary.Sign.NUMBER);
            }
        });
        spreadNumbers(heap.links.stream().filter(link -> !link.from().fixed).toList());
        heap.globals.forEach((origin, object) -> {
            Map.Entry<Long, Declared> holder = declarations.globals().floorEntry(origin.number());
            Pointee content = object.contents.get(0L);
            if (holder != null
                    && content != null
                    && origin.number() - holder.getKey()
                            < declarations.sizeOf(holder.getValue().type())) {
                declarations
                        .scalarAt(holder.getValue().type(), origin.number() - holder.getKey(), Long.BYTES)
                        .ifPresent(type -> point(content, type, true));
            }
        });
    }

    /** A found struct is named after a place that points to it, and a declared type of that name takes its stead. */
    void adopt() {
        heap.targets.forEach((entry, targets) -> targets.forEach((origin, object) -> {
            String name = TypeBuilder.name(entry, origin);
            declarations
                    .definitionOf(name)
                    .map(typedef -> typedef.types().get(0).named(""))
                    .or(() -> declarations.structOf(new CType.Tagged(name)).map(Struct::type))
                    .filter(unused -> !object.fixed)
                    .ifPresent(type -> use(object.leader(), type, true));
        }));
    }

    void spread() {
        // Nothing merges from here on, so most flows now lie inside one object and need no further look.
        List<Link> flows = heap.links.stream()
                .filter(link -> link.way() != Way.SPILL
                        && link.from().leader() != link.to().leader())
                .map(link ->
                        new Link(link.from().leader(), link.offset(), link.to().leader(), link.way()))
                .toList();
        heap.uses.forEach((use, object) -> point(object.leader(), typeOf(use), false));
        heap.objects.stream()
                .filter(each -> each.leader() == each && each.declared.isPresent())
                .forEach(unopened::add);
        for (int round = 0; round < MOST_ROUNDS && (round == 0 || !unopened.isEmpty()); round++) {
            while (!unopened.isEmpty()) {
                open(unopened.poll().leader());
            }
            follow(flows);
        }
        spreadSigns(flows.stream().filter(link -> !link.from().fixed).toList());
    }

    private @Nullable CType typeOf(Summary.Use use) {
        return imports.computeIfAbsent(
                        use.imported(),
                        name -> typesOf(Optional.ofNullable(declarations.named().get(name)), Map.of()))
                .get(use.register());
    }

    private void follow(List<Link> flows) {
        Map<Pointee, Optional<CType>> offered = new LinkedHashMap<>();
        for (Link link : flows) {
            Pointee from = link.from();
            Pointee to = link.to();
            boolean isWhole = Merger.joinsWholes(link);
            if (isWhole && link.way() != Way.RETURN && to.isUsedAsDeclared && !from.isUsedAsDeclared) {
                use(from, to.declared.orElseThrow(), false);
            }
            if (to.declared.isEmpty() && (from.declared.isPresent() || !from.isUnknown())) {
                Optional<CType> type = from.declared.filter(each -> isWhole || each.bits() == Byte.SIZE);
                offered.merge(to, type, (one, other) -> one.equals(other) ? one : Optional.empty());
            }
        }
        offered.forEach((to, type) -> type.ifPresent(agreed -> declare(to, agreed, false)));
    }

    /** What goes where a number is used is one. */
    private static void spreadNumbers(List<Link> flows) {
        List<Link> moves = flows.stream().filter(link -> link.way() == Way.MOVE).toList();
        for (int round = 0, changes = 1; round < MOST_ROUNDS && changes > 0; round++) {
            changes = 0;
            for (Link link : moves) {
                changes += link.to().isNumber()
                                && !link.from().signs.contains(Summary.Sign.WANTED)
                                && link.from().signs.add(Summary.Sign.NUMBER)
                        ? 1
                        : 0;
            }
        }
    }

    /** A number is seldom mixed with pointers, so one pointer among the values of a flow makes the others pointers too. */
    private static void spreadSigns(List<Link> flows) {
        spreadNumbers(flows);
        for (int round = 0, changes = 1; round < MOST_ROUNDS && changes > 0; round++) {
            changes = 0;
            for (Link link : flows) {
                Pointee from = link.from();
                Pointee to = link.to();
                changes += link.offset() == 0
                                && from.signs.contains(Summary.Sign.CONSTANT)
                                && to.signs.add(Summary.Sign.CONSTANT)
                        ? 1
                        : 0;
                changes += link.offset() == 0
                                && link.way() == Way.MOVE
                                && to.signs.contains(Summary.Sign.CODE)
                                && from.signs.add(Summary.Sign.CODE)
                        ? 1
                        : 0;
                changes +=
                        to.isUsedAsPointer() && !from.isUsedAsPointer() && from.signs.add(Summary.Sign.WANTED) ? 1 : 0;
                changes += from.exists() && !to.exists() && to.signs.add(Summary.Sign.PLACE) ? 1 : 0;
            }
        }
    }

    private void open(Pointee object) {
        object.declared.ifPresent(type -> object.contents.forEach((offset, content) -> declarations
                .scalarAt(type, offset, Long.BYTES)
                .ifPresent(field -> point(content.leader(), field, false))));
    }

    private void point(Pointee object, @Nullable CType type, boolean insists) {
        if (type instanceof CType.Int) {
            object.signs.add(Summary.Sign.NUMBER);
        } else if (type instanceof CType.Pointer pointer) {
            object.signs.add(Summary.Sign.WANTED);
            // A declaration may mention a struct that was found, and it is then left to be found again.
            boolean isFound = pointer.target() instanceof CType.Tagged tagged
                    && Struct.isNamedByPlace(tagged.tag())
                    && declarations.structOf(tagged).isEmpty();
            if (!pointer.target().equals(Basic.NONE) && !isFound) {
                use(object, pointer.target(), insists);
            }
        }
    }

    private void use(Pointee object, CType type, boolean insists) {
        declare(object, type, insists);
        if (!object.isUsedAsDeclared && object.declared.equals(Optional.of(type))) {
            object.isUsedAsDeclared = true;
            unopened.add(object);
        }
    }

    private void declare(Pointee object, CType type, boolean insists) {

        if (object.declared.isEmpty() && (insists || object.admits(type, declarations))) {
            object.declared = Optional.of(type);

            object.struct = type instanceof CType.Tagged;
            unopened.add(object);
        }
    }

    /** By register, and that of the result by an empty name. */
    private Map<String, CType> typesOf(Optional<Declared> declared, Map<Long, Declared> parameters) {
        Map<String, CType> types = new HashMap<>();
        parameters.forEach((number, parameter) -> convention.integers().stream()
                .skip(number - 1)
                .findFirst()
                .filter(unused -> declared.isEmpty())
                .ifPresent(register -> types.put(register, parameter.type())));
        declared.flatMap(Declared::function).ifPresent(function -> {
            List<List<Placement.Piece>> places =
                    Placement.of(function, declarations, convention).parameters();
            for (int i = 0; i < places.size(); i++) {
                if (places.get(i).size() == 1) {
                    types.put(
                            places.get(i).get(0).register(),
                            Optional.ofNullable(parameters.get(i + 1L))
                                    .map(Declared::type)
                                    .orElse(function.parameters().get(i)));
                }
            }
            types.put("", function.result());
        });
        return types;
    }
}
