package dev.pipeline.pipes.machine;

import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The back end that keeps one instruction's effects as {@link Semantics}. It needs no LLVM. */
public final class Recorder implements Emitter {
    private static final String COMPUTED = "computed";

    private final Demand demand;
    private final Map<String, Semantics.Assignment> written = new LinkedHashMap<>();
    private final List<Access> accesses = new ArrayList<>();
    private boolean changesMemory;
    private boolean usesFloatEnvironment;
    private boolean isLooping;

    public Recorder(CpuState cpu) {
        demand = new Demand(cpu);
    }

    public Semantics finish(Semantics.Form form, Optional<Value> condition, Optional<Value> destination) {
        condition.ifPresent(demand::use);
        destination.ifPresent(demand::use);
        List<Semantics.Assignment> general = new ArrayList<>();
        List<Semantics.Load> loads = new ArrayList<>(0);
        for (Semantics.Assignment assignment : written.values()) {
            demand.assign(assignment.register(), assignment.value());
            Value whole = assignment.value();
            Value value =
                    whole.op() == Value.Op.VIEW && whole.operand(0).bits() == whole.bits() ? whole.operand(0) : whole;
            Value low = value.op() == Value.Op.OVERLAY && value.operand(0).is(0) ? value.operand(1) : value;
            if (low.op() == Value.Op.RESULT && low.detail(Object.class) instanceof Access access) {
                loads.add(new Semantics.Load(access, assignment.register()));
            }
            if (assignment.register().isGeneral()) {
                assignment.value().finished();
                general.add(assignment);
            }
        }
        return new Semantics(
                form,
                List.copyOf(general),
                List.copyOf(accesses),
                List.copyOf(loads),
                changesMemory,
                compared(),
                condition,
                destination,
                demand.effect(),
                demand.flags(),
                usesFloatEnvironment,
                !written.isEmpty() && written.values().stream().allMatch(each -> isCopy(each.value())));
    }

    private static boolean isCopy(Value value) {
        return switch (value.op()) {
            case REGISTER, CONSTANT, RESULT -> true;
            case VIEW, ZERO_EXTEND, WEAK -> isCopy(value.operand(0));
            case BINARY ->
                (value.is(Opcode.AND) || value.is(Opcode.OR) || value.is(Opcode.XOR))
                        && value.operands().stream().allMatch(Recorder::isCopy);
            default -> false;
        };
    }

    @Override
    public Value read(Csv csv) {
        Semantics.Assignment earlier = written.get(csv.name());
        return earlier == null ? Value.register(csv) : earlier.value();
    }

    /** A loop may run any number of times, or not at all. */
    @Override
    public void write(Csv csv, Value value) {
        Value last = value;
        if (isLooping) {
            demand.use(value);
            last = Value.result(Shape.I1, COMPUTED).select(weak(read(csv)), Value.result(csv.shape(), COMPUTED));
        }
        written.put(csv.name(), new Semantics.Assignment(csv, last));
    }

    @Override
    public Value weak(Value value) {
        return value.isConstant() ? value : new Value(Value.Op.WEAK, value.shape(), 0, null, value);
    }

    @Override
    public Value load(Place place, Shape shape, int alignment) {
        return Value.result(shape, access(place, shape.bytes(), isReal(shape), false, Optional.empty()));
    }

    @Override
    public void store(Place place, Value value, int alignment) {
        demand.use(value);
        access(place, value.shape().bytes(), isReal(value.shape()), true, Optional.of(value.finished()));
    }

    @Override
    public Value update(Place place, IrBuilder.Atomic operation, Value operand) {
        demand.use(operand);
        touch(place, operand.shape().bytes(), false, true);
        return Value.result(operand.shape(), COMPUTED);
    }

    @Override
    public Value compareExchange(Place place, Value expected, Value replacement) {
        demand.use(expected);
        return update(place, IrBuilder.Atomic.XCHG, replacement);
    }

    @Override
    public void fence() {}

    @Override
    public void touch(Place place, int bytes, boolean isReal, boolean writes) {
        access(place, bytes, isReal, writes, Optional.empty());
    }

    @Override
    public Value temporary(Shape shape) {
        return Value.result(Shape.POINTER, COMPUTED);
    }

    @Override
    public List<Value> assembly(String text, String constraints, List<Shape> outputs, List<Value> inputs) {
        inputs.forEach(demand::use);
        changesMemory |= constraints.contains("~{memory}");
        return outputs.stream().map(shape -> Value.result(shape, COMPUTED)).toList();
    }

    @Override
    public List<Value> call(Helper helper, List<Value> arguments) {
        return helper.body().emit(this, arguments);
    }

    @Override
    public void faultIf(Value condition, Runnable fault) {
        demand.use(condition);
    }

    @Override
    public void loop(Supplier<Value> isDone, Supplier<Value> body) {
        demand.use(isDone.get());
        isLooping = true;
        demand.use(body.get());
        isLooping = false;
    }

    @Override
    public void unsupported(long address) {}

    @Override
    public void useFloatEnvironment() {
        usesFloatEnvironment = true;
    }

    private Access access(Place place, int bytes, boolean isReal, boolean writes, Optional<Value> stored) {
        demand.use(place.address().finished());
        changesMemory |= writes && place.use() == Place.Use.OPERAND;
        Access access = new Access(
                place,
                place.space() == 0 ? Access.Sum.of(place.address()) : Optional.empty(),
                bytes,
                isReal,
                writes,
                stored);
        accesses.add(access);
        return access;
    }

    private static boolean isReal(Shape shape) {
        return shape == Shape.F32 || shape == Shape.F64;
    }

    /** The operands are those of the flag that tells their order without sign. */
    private Optional<Semantics.Compared> compared() {
        Map<Csv, Comparison> predicates = new HashMap<>(4);
        for (Semantics.Assignment order : written.values()) {
            Value value = order.value();
            if (value.op() == Value.Op.COMPARE
                    && (value.detail(Comparison.class) == Comparison.ULT
                            || value.detail(Comparison.class) == Comparison.UGE)) {
                for (Semantics.Assignment flag : written.values()) {
                    if (flag.value().op() == Value.Op.COMPARE
                            && flag.value().operands().equals(value.operands())) {
                        predicates.put(flag.register(), flag.value().detail(Comparison.class));
                    }
                }
                return Optional.of(new Semantics.Compared(
                        value.operand(0).finished(), value.operand(1).finished(), predicates));
            }
        }
        return Optional.empty();
    }
}
