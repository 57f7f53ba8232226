package dev.pipeline.pipes.ir;

import dev.pipeline.containers.llvm.Attributes;
import dev.pipeline.containers.llvm.Comparison;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.kinds.ir.Reason;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.Helper;
import dev.pipeline.pipes.machine.Place;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The back end that turns machine IR into LLVM IR at a builder's position. A value is emitted once on each path, when it is first needed. */
public final class LlvmEmitter implements Emitter {
    /** Bounds the chain of views behind a register, and with it the depth of recursion. */
    private static final int LONGEST_DEFERRAL = 6;

    /** A stretch of straight IR. What was emitted in it can be used in it and in the scopes that branch off its end. */
    private static final class Scope {
        final @Nullable Scope parent;
        final int depth;

        Scope(@Nullable Scope parent) {
            this.parent = parent;
            depth = parent == null ? 0 : parent.depth + 1;
        }

        boolean dominates(Scope other) {
            Scope at = other;
            while (at != null && at.depth > depth) {
                at = at.parent;
            }
            return at == this;
        }
    }

    private record Emitted(
            IrValue ir, Scope scope, @Nullable Emitted earlier) {}

    /** One of the results of a call. */
    private record Field(IrValue struct, int index) {}

    /** Helpers are shared by all functions, so they may know nothing of the program. */
    private static final Layout ANYWHERE = new Layout(0, true, List.of(), List.of(), Layout.FloatEnvironment.UNTOUCHED);

    private final IrModule module;
    private final IrBuilder builder;
    private final Layout layout;
    private final Map<Shape, IrType> types;
    private final Map<String, IrGlobal> globals;
    private Scope scope;

    public LlvmEmitter(IrModule module, IrBuilder builder, Layout layout) {
        this(module, builder, layout, new EnumMap<>(Shape.class), new HashMap<>(), new Scope(null));
    }

    private LlvmEmitter(
            IrModule module,
            IrBuilder builder,
            Layout layout,
            Map<Shape, IrType> types,
            Map<String, IrGlobal> globals,
            Scope scope) {
        this.module = module;
        this.builder = builder;
        this.layout = layout;
        this.types = types;
        this.globals = globals;
        this.scope = scope;
    }

    /** The helper's function, which is added to a module that has none. */
    public static IrFunction define(IrModule module, Helper helper) {
        IrContext context = module.context();
        IrType result = resultType(context, helper.results());
        IrType type = result.function(
                helper.parameters().stream().map(shape -> shape.in(context)).toList());
        return module.declare(Symbols.HELPER_PREFIX + helper.name(), type, function -> {
            function.makeShared();
            function.attributes().add("nounwind", "null_pointer_is_valid");
            LlvmEmitter inner = new LlvmEmitter(module, context.newBuilder().atEnd(function.newBlock("")), ANYWHERE);
            List<IrValue> parameters = function.parameters();
            List<Value> arguments = IntStream.range(0, parameters.size())
                    .mapToObj(i -> Value.result(helper.parameters().get(i), parameters.get(i)))
                    .toList();
            inner.giveBack(result, inner.ir(helper.body().emit(inner, arguments)));
        });
    }

    /** From here on, neither this emitter nor the new one uses what the other emits. */
    public LlvmEmitter fork() {
        Scope shared = scope;
        scope = new Scope(shared);
        return new LlvmEmitter(module, builder, layout, types, globals, new Scope(shared));
    }

    public IrValue ir(Value value) {
        Emitted known = (Emitted) value.emitted();
        for (Emitted at = known; at != null; at = at.earlier) {
            if (at.scope.dominates(scope)) {
                return at.ir;
            }
        }
        IrValue ir = compute(value);
        value.setEmitted(new Emitted(ir, scope, known));
        return ir;
    }

    @Override
    public void at(long address) {
        builder.from(address);
    }

    @Override
    public Value read(Csv csv) {
        return Value.result(csv.shape(), builder.load(type(csv.shape()), global(csv)));
    }

    @Override
    public void write(Csv csv, Value value) {
        builder.store(ir(value), global(csv));
    }

    @Override
    public void settle(Value value) {
        settle(value, LONGEST_DEFERRAL);
    }

    @Override
    public Value addressOf(long address) {
        return layout.positionIndependent() ? Value.address(address) : Value.constant(Shape.I64, address);
    }

    @Override
    public Value load(Place place, Shape shape, int alignment) {
        Value address = place.address();
        boolean isKnown = layout.positionIndependent() ? address.op() == Value.Op.ADDRESS : address.isConstant();
        boolean isReadOnly = isKnown && place.space() == 0 && layout.isReadOnly(address.number());
        return Value.result(
                shape,
                builder.load(type(shape), pointerTo(place))
                        .setAlignment(alignment)
                        .setVolatile(place.use() == Place.Use.OPERAND && !isReadOnly));
    }

    @Override
    public void store(Place place, Value value, int alignment) {
        IrInstruction store = builder.store(ir(value), pointerTo(place))
                .setAlignment(alignment)
                .setVolatile(place.use() == Place.Use.OPERAND);
        if (place.use() == Place.Use.RETURN_ADDRESS) {
            store.setMetadata(LiftedIr.RETURN_ADDRESS, List.of());
        }
    }

    @Override
    public Value update(Place place, IrBuilder.Atomic operation, Value operand) {
        return Value.result(
                operand.shape(),
                builder.atomic(operation, pointerTo(place), ir(operand)).setVolatile(true));
    }

    @Override
    public Value compareExchange(Place place, Value expected, Value replacement) {
        IrValue pair = builder.compareExchange(pointerTo(place), ir(expected), ir(replacement))
                .setVolatile(true);
        return Value.result(expected.shape(), builder.extractField(pair, 0));
    }

    @Override
    public void fence() {
        builder.fence();
    }

    @Override
    public Value temporary(Shape shape) {
        return Value.result(Shape.POINTER, builder.alloca(type(shape)));
    }

    @Override
    public List<Value> assembly(String text, String constraints, List<Shape> outputs, List<Value> inputs) {
        List<IrValue> operands = ir(inputs);
        IrType type = resultType(module.context(), outputs)
                .function(operands.stream().map(IrValue::type).toList());
        IrInstruction call = builder.call(type, module.context().inlineAssembly(type, text, constraints), operands);
        call.attributes().add("nounwind");
        return resultsOf(call, outputs);
    }

    @Override
    public List<Value> call(Helper helper, List<Value> arguments) {
        return resultsOf(builder.call(define(module, helper), ir(arguments)), helper.results());
    }

    @Override
    public void faultIf(Value condition, Runnable fault) {
        if (condition.is(0)) {
            return;
        }
        IrValue holds = ir(condition);
        IrBlock faulting = builder.block().newBlockAfter("");
        IrBlock rest = faulting.newBlockAfter("");
        builder.branch(holds, faulting, rest);
        builder.atEnd(faulting);
        fault.run();
        builder.unreachable();
        builder.atEnd(rest);
    }

    @Override
    public void loop(Supplier<Value> isDone, Supplier<Value> body) {
        IrBlock head = builder.block().newBlockAfter("");
        IrBlock work = head.newBlockAfter("");
        IrBlock done = work.newBlockAfter("");
        builder.branch(head);
        builder.atEnd(head).branch(ir(isDone.get()), done, work);
        builder.atEnd(work);
        Value goesOn = body.get();
        if (goesOn.is(-1)) {
            builder.branch(head);
        } else {
            builder.branch(ir(goesOn), head, done);
        }
        builder.atEnd(done);
    }

    @Override
    public void unsupported(long address) {
        Reason.INVALID_INSTRUCTION.raise(
                builder, module, module.context().i64(address), module.context().i64(0));
        // Nothing leads here, but the rest of the machine block needs a place.
        builder.atEnd(builder.block().newBlockAfter(""));
    }

    @Override
    public void require(String feature) {
        Attributes attributes = builder.block().function().attributes();
        SortedSet<String> features = new TreeSet<>(List.of("+" + feature));
        attributes.get("target-features").ifPresent(list -> features.addAll(Arrays.asList(list.split(",", -1))));
        attributes.put("target-features", String.join(",", features));
    }

    @Override
    public Layout.FloatEnvironment floatEnvironment() {
        return layout.floatEnvironment();
    }

    /** The next instruction is likely to undo a view or an offset, so only what lies behind those is emitted. */
    private void settle(Value value, int allowance) {
        if (allowance > 0 && value.op() == Value.Op.OVERLAY) {
            settle(value.operand(1), allowance - 1);
            settle(value.operand(0), allowance - 1);
        } else if (allowance > 0 && (value.isView() || value.op() == Value.Op.OFFSET)) {
            settle(value.operand(0), allowance - 1);
        } else if (!value.isConstant()) {
            ir(value);
        }
    }

    private IrValue compute(Value value) {
        Shape shape = value.shape();
        return switch (value.op()) {
            case CONSTANT -> value.is(0) ? type(shape).zero() : type(shape).constant(value.number());
            case REGISTER -> builder.load(global(value.detail(Csv.class)));
            case ADDRESS -> builder.toAddress(LiftedIr.pointerTo(builder, module, layout, value.number()));
            case RESULT ->
                value.detail(Object.class) instanceof Field field
                        ? builder.extractField(field.struct, field.index)
                        : value.detail(IrValue.class);
            case OFFSET -> builder.add(operand(value, 0), type(shape).constant(value.number()));
            case ZERO_EXTEND -> builder.resize(operand(value, 0), type(shape));
            case SIGN_EXTEND -> builder.resizeSigned(operand(value, 0), type(shape));
            case VIEW -> view(value.operand(0), shape);
            case OVERLAY ->
                shape.isVector()
                        ? builder.insertLane(ir(value.operand(0).as(shape)), 0, operand(value, 1))
                        : ir(value.operand(0)
                                .and(-1L << value.operand(1).bits())
                                .or(value.operand(1).as(shape)));
            case BINARY -> builder.binary(value.detail(Opcode.class), operand(value, 0), operand(value, 1));
            case COMPARE -> builder.compare(value.detail(Comparison.class), operand(value, 0), operand(value, 1));
            case SELECT -> builder.select(operand(value, 0), operand(value, 1), operand(value, 2));
            case CAST -> {
                IrValue source = operand(value, 0);
                if (value.operand(0).shape().lanes() > shape.lanes()) {
                    source = builder.shuffle(
                            source, source, IntStream.range(0, shape.lanes()).toArray());
                }
                yield builder.cast(value.detail(Opcode.class), source, type(shape));
            }
            case NEGATED -> builder.negate(operand(value, 0));
            case INTRINSIC ->
                builder.call(
                        module.intrinsic(
                                value.detail(String.class),
                                Stream.concat(Stream.of(value), value.operands().stream())
                                        .limit(value.number())
                                        .map(each -> type(each.shape()))
                                        .toArray(IrType[]::new)),
                        ir(value.operands()));
            case SHUFFLE -> builder.shuffle(operand(value, 0), operand(value, 1), value.detail(int[].class));
            case LANE -> builder.extractLane(operand(value, 0), (int) value.number());
            case WITH_LANE -> builder.insertLane(operand(value, 0), (int) value.number(), operand(value, 1));
            case UNFOLDED ->
                operand(value, 0).isConstant()
                        ? ir(value.operand(0).apply("llvm.arithmetic.fence"))
                        : operand(value, 0);
            case WEAK -> operand(value, 0);
        };
    }

    private IrValue view(Value value, Shape wanted) {
        if (wanted.bits() == value.bits()) {
            return builder.bitCast(ir(value), type(wanted));
        }
        if (value.shape().isVector()) {
            return builder.extractLane(ir(value.as(wanted.vector())), 0);
        }
        IrValue low = builder.resize(ir(value.as(Shape.integer(value.bits()))), type(Shape.integer(wanted.bits())));
        return wanted.isInteger() ? low : builder.bitCast(low, type(wanted));
    }

    private IrValue pointerTo(Place place) {
        Value address = place.address();
        if (place.space() != 0) {
            return builder.cast(Opcode.INT_TO_PTR, ir(address), module.context().pointer(place.space()));
        }
        return address.op() == Value.Op.ADDRESS
                ? LiftedIr.pointerTo(builder, module, layout, address.number())
                : ir(address.as(Shape.POINTER));
    }

    private IrValue operand(Value value, int index) {
        return ir(value.operand(index));
    }

    private List<IrValue> ir(List<Value> values) {
        return values.stream().map(this::ir).toList();
    }

    private static List<Value> resultsOf(IrValue call, List<Shape> shapes) {
        return IntStream.range(0, shapes.size())
                .mapToObj(i -> Value.result(shapes.get(i), shapes.size() == 1 ? call : new Field(call, i)))
                .toList();
    }

    private static IrType resultType(IrContext context, List<Shape> results) {
        return switch (results.size()) {
            case 0 -> context.voidType();
            case 1 -> results.get(0).in(context);
            default ->
                context.struct(results.stream().map(shape -> shape.in(context)).toList());
        };
    }

    private void giveBack(IrType type, List<IrValue> results) {
        if (results.isEmpty()) {
            builder.ret();
        } else if (results.size() == 1) {
            builder.ret(results.get(0));
        } else {
            IrValue struct = type.zero();
            for (int i = 0; i < results.size(); i++) {
                struct = builder.insertField(struct, i, results.get(i));
            }
            builder.ret(struct);
        }
    }

    private IrType type(Shape shape) {
        return types.computeIfAbsent(shape, unused -> shape.in(module.context()));
    }

    private IrGlobal global(Csv csv) {
        return globals.computeIfAbsent(csv.name(), unused -> csv.in(module));
    }
}
