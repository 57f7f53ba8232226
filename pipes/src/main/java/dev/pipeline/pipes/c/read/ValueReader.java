package dev.pipeline.pipes.c.read;

import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrParts;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.c.graph.Access;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.graph.Slot;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Reads the instructions that stay within a block, and constants. A struct is a node for each of its fields. */
final class ValueReader {
    private final Map<IrValue, List<Node>> known = new HashMap<>();
    private final Program program;
    private final CallerSide calls;

    ValueReader(Program program, CallerSide calls) {
        this.program = program;
        this.calls = calls;
    }

    void define(IrValue value, List<Node> parts) {
        known.put(value, parts);
    }

    List<Node> partsOf(IrValue value, Builder build) {
        List<Node> parts = known.get(value);
        return parts != null ? parts : constant(value, build);
    }

    List<Node> compute(IrInstruction instruction, Builder build) {
        return switch (instruction.opcode()) {
            case CALL ->
                calls.read(
                        instruction,
                        instruction.arguments().stream()
                                .map(each -> one(each, build))
                                .toList(),
                        build);
            case ALLOCA -> List.of(build.draft(Op.SLOT, Basic.U64, List.of()).withDetail(slot(instruction)));
            case LOAD -> List.of(load(instruction, build));
            case STORE -> store(instruction, build);
            case EXTRACT_VALUE -> List.of(partsOf(instruction.operand(0), build).get(instruction.fieldIndex()));
            case INSERT_VALUE -> {
                List<Node> fields = new ArrayList<>(partsOf(instruction.operand(0), build));
                fields.set(instruction.fieldIndex(), one(instruction.operand(1), build));
                yield fields;
            }
            case SELECT -> {
                Node condition = one(instruction.operand(0), build);
                List<Node> then = partsOf(instruction.operand(1), build);
                List<Node> otherwise = partsOf(instruction.operand(2), build);
                yield IntStream.range(0, then.size())
                        .mapToObj(i -> new Operations(build).select(condition, then.get(i), otherwise.get(i)))
                        .toList();
            }
            default ->
                new Operations(build)
                        .compute(
                                instruction,
                                instruction.operands().stream()
                                        .map(each -> one(each, build))
                                        .toList());
        };
    }

    private Node one(IrValue value, Builder build) {
        return partsOf(value, build).get(0);
    }

    private List<Node> constant(IrValue value, Builder build) {
        if (value.asGlobal().isPresent() && value.name().equals(Symbols.IMAGE)) {
            return List.of(build.address(0));
        }
        List<CType> types = CTypes.partsOf(value.type());
        return switch (IrParts.sort(value)) {
            case UNDEFINED -> types.stream().map(build::junk).toList();
            case ZERO -> types.stream().map(type -> build.constant(type, 0)).toList();
            case NUMBER -> List.of(new Operations(build).number(IrParts.bits(value), value.type()));
            case AGGREGATE ->
                value.type().isVector() && types.get(0) instanceof CType.Vector vector
                        ? List.of(build.vector(vector, i -> {
                            Node lane = one(IrParts.element(value, i), build);
                            return lane.bits() == 1 ? build.make(Op.SEXT, vector.lane(), lane) : lane;
                        }))
                        : IntStream.range(0, types.size())
                                .mapToObj(i -> one(IrParts.element(value, i), build))
                                .toList();
            default ->
                new Operations(build)
                        .compute(
                                value,
                                IrParts.operands(value).stream()
                                        .map(each -> one(each, build))
                                        .toList());
        };
    }

    private static Slot slot(IrInstruction variable) {
        IrType type = variable.allocatedType();
        Slot.Role role = variable.hasMetadata("pipeline.stack_frame")
                ? Slot.Role.FRAME
                : variable.hasMetadata("pipeline.call_arguments") ? Slot.Role.ARGUMENTS : Slot.Role.LOCAL;
        boolean isNumber = type.isInteger() || type.isFloating() || type.isVector();
        return new Slot(
                role,
                variable.function().module().storeSize(type),
                IrParts.alignment(variable),
                isNumber ? CTypes.of(type) : Basic.NONE);
    }

    private Node load(IrInstruction load, Builder build) {
        CType type = CTypes.of(load.type());
        Optional<Register> register = registerAt(load.operand(0));
        if (register.isPresent()) {
            return build.low(build.get(register.get()), type);
        }
        Node address = one(load.operand(0), build);
        OptionalLong place = (load.isVolatile() && !program.isReadable()) || !type.isScalar() || type.bits() > Long.SIZE
                ? OptionalLong.empty()
                : program.addressIn(address);
        Optional<Long> pointer = program.isReadable() && place.isPresent() && type.equals(Basic.U64)
                ? program.pointerAt(place.getAsLong())
                : Optional.empty();
        if (pointer.isPresent()) {
            return build.address(pointer.get());
        }
        OptionalLong bits = place.isPresent() ? program.constantAt(place.getAsLong(), type.bits() / Byte.SIZE) : place;
        return bits.isPresent()
                ? build.constant(type, bits.getAsLong())
                : build.add(build.draft(Op.LOAD, type, List.of(address))
                        .withDetail(access(load, load.operand(0), load.type())));
    }

    private List<Node> store(IrInstruction store, Builder build) {
        IrType type = store.operand(0).type();
        if (!type.isInteger() && !type.isFloating() && !type.isVector() && !type.isPointer() && program.isReadable()) {
            // This clears an array for the sake of LLVM's promotion, which readable C does without.
            return List.of();
        }
        Node value = one(store.operand(0), build);
        Optional<Register> register = registerAt(store.operand(1));
        if (register.isPresent()) {
            build.set(register.get(), build.widened(value, register.get().type()));
        } else {
            build.add(build.draft(Op.STORE, Basic.NONE, List.of(one(store.operand(1), build), value))
                    .withDetail(access(store, store.operand(1), store.operand(0).type())));
        }
        return List.of();
    }

    private Access access(IrInstruction instruction, IrValue pointer, IrType type) {
        if (!type.isPointer() && type.bits() != CTypes.of(type).bits()) {
            throw new TargetFailure("C has no type for the access " + instruction);
        }
        if (program.isReadable()) {
            if (instruction.isVolatile()
                    && type.isVector()
                    && IrParts.alignment(instruction) * Byte.SIZE >= type.bits()) {
                program.guess("its vectors are aligned where the original needs them to be");
            }
            // A load whose value the machine code itself does not use was volatile in the source.
            boolean isMeant = instruction.is(Opcode.LOAD)
                    && instruction.usingInstructions().isEmpty()
                    && !program.cfgOf(program.entry()).blocks().values().stream()
                            .anyMatch(block -> block.exit() instanceof Exit.Table
                                    && block.start() <= instruction.address()
                                    && instruction.address() < block.end());
            return new Access(
                    instruction.isVolatile()
                            && (isMeant
                                    || pointer.asInstruction()
                                            .filter(each -> each.is(Opcode.ALLOCA))
                                            .isPresent()),
                    false,
                    IrParts.addressSpace(pointer.type()));
        }
        boolean mustBeAligned = instruction.isVolatile()
                && type.isVector()
                && IrParts.alignment(instruction) * Byte.SIZE >= type.bits();
        return new Access(instruction.isVolatile(), mustBeAligned, IrParts.addressSpace(pointer.type()));
    }

    private static Optional<Register> registerAt(IrValue pointer) {
        return pointer.asGlobal()
                .filter(global -> global.name().startsWith(Symbols.CSV_PREFIX))
                .map(csv -> new Register(LiftedIr.registerOf(csv), CTypes.of(csv.valueType())));
    }
}
