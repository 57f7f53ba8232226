package dev.pipeline.pipes.layout;

import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.pipes.layout.Summary.Way;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects one function's {@link Summary}. */
final class Summarizer implements Evidence {
    /** A larger offset from a pointer is no field's. */
    static final long MAX_OFFSET = 1 << 20;

    private final long entry;
    private final Layout layout;
    private final Map<Root, Integer> objects = new HashMap<>();
    private final Map<Map.Entry<Long, Origin>, Integer> named = new HashMap<>();
    private final Map<Place, Integer> contents = new LinkedHashMap<>();
    private final List<Summary.Name> names = new ArrayList<>();
    private final Set<Summary.Access> accesses = new LinkedHashSet<>();
    private final Set<Summary.Flow> flows = new LinkedHashSet<>();
    private final Set<Summary.Use> uses = new LinkedHashSet<>();
    private final Set<Summary.Hint> hints = new LinkedHashSet<>();
    /** What gives each root its value. That counts only if the root turns out to be used, which most are not. */
    private final Map<Root, List<Runnable>> sources = new HashMap<>();

    private final Deque<Root> used = new ArrayDeque<>();
    private int count;

    private record Place(int object, long offset) {}

    Summarizer(long entry, Layout layout) {
        this.entry = entry;
        this.layout = layout;
    }

    Summary summary(List<String> arguments) {
        while (!used.isEmpty()) {
            sources.getOrDefault(used.poll(), List.of()).forEach(Runnable::run);
        }
        List<Summary.Content> words = new ArrayList<>();
        contents.forEach((place, target) -> words.add(new Summary.Content(place.object, place.offset, target)));
        return new Summary(
                arguments,
                count,
                names,
                List.copyOf(accesses),
                words,
                List.copyOf(flows),
                List.copyOf(uses),
                List.copyOf(hints));
    }

    @Override
    public void accessed(Affine address, int bytes, Summary.Reading reading) {
        noteUnbounded(address, address.stride() != 0 || address.offset() < 0);
        place(address, bytes)
                .ifPresent(place ->
                        accesses.add(new Summary.Access(place.object, place.offset, bytes, address.stride(), reading)));
    }

    @Override
    public void loaded(Affine address, Root result) {
        whenUsed(
                result,
                () -> content(address)
                        .ifPresent(content -> flows.add(new Summary.Flow(content, 0, objectOf(result), Way.MOVE))));
    }

    @Override
    public void reloaded(long instruction, Affine value) {
        if (value.mayPoint() && value.offset() == 0 && !value.root().isFixed()) {
            Origin load = new Origin(Origin.Sort.LOAD, instruction);
            whenUsed(value.root(), () -> names.add(new Summary.Name(objectOf(value.root()), entry, load)));
        }
    }

    @Override
    public void stored(Affine address, Affine value) {
        if (isPointer(value)) {
            escaped(value);
            content(address).ifPresent(content -> flow(value, content, address.isSlot() ? Way.SPILL : Way.MOVE));
        } else if (signOf(value).isPresent() && !address.isSlot()) {
            content(address).ifPresent(content -> hint(content, value));
        }
        noteUnbounded(value, true);
    }

    @Override
    public void joined(Affine value, Root join) {
        if (isPointer(value) && !value.root().equals(join)) {
            whenUsed(join, () -> flow(value, objectOf(join), Way.MOVE));
        } else if (signOf(value).isPresent()) {
            whenUsed(join, () -> {
                hint(objectOf(join), value);
                passVariable(value, objectOf(join));
            });
        }
    }

    /** Something starts there, though its size is unknown. */
    @Override
    public void escaped(Affine value) {
        if (value.isSlot()) {
            accessed(new Affine(Root.STACK, 1, value.offset(), 1), 1, Summary.Reading.LOOSE);
        }
    }

    @Override
    public void passed(Affine value, long callee, Origin parameter) {
        if (isPointer(value)) {
            flow(value, objectIn(callee, parameter), Way.MOVE);
        } else if (signOf(value).isPresent()) {
            hint(objectIn(callee, parameter), value);
            passVariable(value, objectIn(callee, parameter));
        } else if (value.isSmall() && value.offset() > 1) {
            hints.add(new Summary.Hint(objectIn(callee, parameter), Summary.Sign.NUMBER));
        }
    }

    @Override
    public void used(Affine value, String imported, String register) {
        noteUnbounded(value, true);
        if (!imported.isEmpty()
                && isPointer(value)
                && !value.root().isFixed()
                && (value.offset() == 0 || value.stride() == 1)) {
            uses.add(new Summary.Use(objectOf(value.root()), imported, register));
        }
    }

    @Override
    public void called(Affine target) {
        if (isPointer(target) && !target.root().isFixed() && target.offset() == 0) {
            hints.add(new Summary.Hint(objectOf(target.root()), Summary.Sign.CODE));
        }
    }

    @Override
    public void counted(Affine value) {
        whenUsed(value.root(), () -> hints.add(new Summary.Hint(objectOf(value.root()), Summary.Sign.NUMBER)));
    }

    @Override
    public void computed(Affine value) {
        if (value.factor() > 1 && !value.root().isFixed() && value.root().sort() != Root.Sort.NUMBER) {
            counted(value);
        }
        if (signOf(value).filter(sign -> sign == Summary.Sign.PLACE).isPresent()) {
            objectOf(Root.at(Root.Sort.GLOBAL, value.offset()));
        }
    }

    /** A global variable may be the struct that its address is taken for. */
    private void passVariable(Affine address, int to) {
        if (signOf(address).equals(Optional.of(Summary.Sign.PLACE))) {
            flows.add(new Summary.Flow(objectOf(Root.at(Root.Sort.GLOBAL, address.offset())), 0, to, Way.MOVE));
        }
    }

    private void hint(int object, Affine address) {
        signOf(address).ifPresent(sign -> hints.add(new Summary.Hint(object, sign)));
    }

    /** What lies at an address of the program. Where addresses are plain numbers, one among the variables may be no address. */
    private Optional<Summary.Sign> signOf(Affine value) {
        if (!isGlobal(value) || value.stride() != 0 || value.factor() > 1) {
            return Optional.empty();
        }
        if (layout.isReadOnly(value.offset())) {
            return Optional.of(
                    layout.isCode(value.offset())
                                    && layout.readOnly().size() > layout.code().size()
                            ? Summary.Sign.CODE
                            : Summary.Sign.CONSTANT);
        }
        return Optional.of(Summary.Sign.PLACE).filter(unused -> value.root().equals(Root.IMAGE));
    }

    private void noteUnbounded(Affine value, boolean holds) {
        Root root = value.root();
        if (holds
                && isPointer(value)
                && (root.sort() == Root.Sort.PARAMETER
                        || root.sort() == Root.Sort.JOIN
                        || root.sort() == Root.Sort.CHOICE)) {
            whenUsed(root, () -> hints.add(new Summary.Hint(objectOf(root), Summary.Sign.UNBOUNDED)));
        }
    }

    @Override
    public void received(long callee, Root result) {
        whenUsed(
                result,
                () -> flows.add(new Summary.Flow(objectIn(callee, Origin.RETURNED), 0, objectOf(result), Way.RETURN)));
    }

    @Override
    public void returned(Affine value) {
        if (isPointer(value)) {
            flow(value, objectOf(Root.RETURNED), Way.RETURN);
        } else if (signOf(value).isPresent()) {
            hint(objectOf(Root.RETURNED), value);
        }
    }

    private void whenUsed(Root root, Runnable record) {
        sources.computeIfAbsent(root, unused -> new ArrayList<>(2)).add(record);
    }

    private boolean isPointer(Affine value) {
        return value.mayPoint() && !isGlobal(value);
    }

    private boolean isGlobal(Affine value) {
        return value.root().equals(Root.IMAGE) || (!layout.positionIndependent() && value.offset() >= MAX_OFFSET);
    }

    private void flow(Affine value, int to, Way way) {
        if (value.root().equals(Root.STACK)) {
            hints.add(new Summary.Hint(to, Summary.Sign.PLACE));
        }
        if (value.stride() != 0 || value.offset() < 0) {
            place(Affine.of(value.root()), 0)
                    .ifPresent(from -> hints.add(new Summary.Hint(from.object, Summary.Sign.UNBOUNDED)));
        }
        place(value, 0)
                .ifPresent(from -> flows.add(
                        new Summary.Flow(from.object, from.offset, to, value.stride() == 1 ? Way.SHIFT : way)));
    }

    private Optional<Integer> content(Affine address) {
        return place(address, Long.BYTES).map(place -> contents.computeIfAbsent(place, unused -> count++));
    }

    /** An indexed address stands for that of the first element. */
    private Optional<Place> place(Affine address, int bytes) {
        long offset = address.offset();
        long stride = address.stride();
        if (stride != 0 && stride < bytes) {
            return Optional.empty();
        } else if (isGlobal(address)) {
            return Optional.of(new Place(objectOf(Root.at(Root.Sort.GLOBAL, offset)), 0));
        } else if (!address.mayPoint()) {
            return Optional.empty();
        }
        boolean inFrame = address.root().equals(Root.STACK);
        if (!inFrame && offset < 0 && stride > 0) {
            offset = Math.floorMod(offset, stride);
        } else if (!inFrame && offset == -1 && bytes == 1) {
            offset = 0;
        }
        boolean inside =
                inFrame ? offset < 0 && offset > -StackLayout.MAX_FRAME_SIZE : offset >= 0 && offset < MAX_OFFSET;
        return inside ? Optional.of(new Place(objectOf(address.root()), offset)) : Optional.empty();
    }

    private int objectOf(Root root) {
        return objects.computeIfAbsent(root, unused -> {
            used.add(root);
            return root.origin().map(origin -> objectIn(entry, origin)).orElseGet(() -> count++);
        });
    }

    private int objectIn(long function, Origin origin) {
        return named.computeIfAbsent(Map.entry(function, origin), unused -> {
            names.add(new Summary.Name(count, function, origin));
            return count++;
        });
    }
}
