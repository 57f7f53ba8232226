package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMAtomicOrderingSequentiallyConsistent;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpAnd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpOr;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpSub;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpXchg;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpXor;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildAlloca;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildAtomicCmpXchg;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildAtomicRMW;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildBinOp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildBr;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCall2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCast;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCondBr;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildExtractElement;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildExtractValue;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFCmp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFNeg;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFence;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFreeze;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildGEP2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildICmp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildInsertElement;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildInsertValue;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildIntCast2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildLoad2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildNot;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildPhi;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildRet;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildRetVoid;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildSelect;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildShuffleVector;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildStore;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildSwitch;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildUnreachable;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBasicBlockParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInsertBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetSubprogram;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertIntoBuilder;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionGetDebugLoc;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionRemoveFromParent;
import static org.bytedeco.llvm.global.LLVM.LLVMPositionBuilderAtEnd;
import static org.bytedeco.llvm.global.LLVM.LLVMPositionBuilderBefore;
import static org.bytedeco.llvm.global.LLVM.LLVMSetCurrentDebugLocation2;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Inserts instructions. It folds constants, so an operation's result need not be an instruction. */
public final class IrBuilder {
    /** The operation of an {@code atomicrmw}. */
    public enum Atomic {
        XCHG(LLVMAtomicRMWBinOpXchg),
        ADD(LLVMAtomicRMWBinOpAdd),
        SUB(LLVMAtomicRMWBinOpSub),
        AND(LLVMAtomicRMWBinOpAnd),
        OR(LLVMAtomicRMWBinOpOr),
        XOR(LLVMAtomicRMWBinOpXor);

        private final int code;

        Atomic(int code) {
            this.code = code;
        }
    }

    private static final int SEQUENTIAL = LLVMAtomicOrderingSequentiallyConsistent;

    private final IrContext context;
    private final LLVMBuilderRef builder;
    private boolean placed;

    IrBuilder(IrContext context, LLVMBuilderRef builder) {
        this.context = context;
        this.builder = builder;
    }

    public IrContext context() {
        return context;
    }

    /** Goes on at the end of a block, with the same machine address. */
    public IrBuilder atEnd(IrBlock block) {
        LLVMPositionBuilderAtEnd(builder, block.ref);
        placed = true;
        return this;
    }

    /** Goes on before an instruction, with its machine address. */
    public IrBuilder before(IrInstruction instruction) {
        LLVMPositionBuilderBefore(builder, instruction.ref());
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction.ref()));
        placed = true;
        return this;
    }

    /** Goes on after an instruction that is no terminator, with its machine address. */
    public IrBuilder after(IrInstruction instruction) {
        instruction.next().ifPresentOrElse(this::before, () -> atEnd(instruction.block()));
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction.ref()));
        return this;
    }

    /** Says which machine instruction the next ones come from, in a function that tracks addresses. */
    public IrBuilder from(long address) {
        LLVMMetadataRef scope = LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ref())));
        LLVMSetCurrentDebugLocation2(
                builder, Llvm.isPresent(scope) ? Provenance.location(context, scope, address) : null);
        return this;
    }

    public IrBlock block() {
        return new IrBlock(context, LLVMGetInsertBlock(ref()));
    }

    public IrValue binary(Opcode opcode, IrValue left, IrValue right) {
        requireOneType(left, right);
        return context.value(LLVMBuildBinOp(ref(), opcode.code, left.ref(), right.ref(), Llvm.UNNAMED));
    }

    public IrValue negate(IrValue real) {
        return context.value(LLVMBuildFNeg(ref(), real.ref(), Llvm.UNNAMED));
    }

    public IrValue add(IrValue left, IrValue right) {
        return binary(Opcode.ADD, left, right);
    }

    public IrValue sub(IrValue left, IrValue right) {
        return binary(Opcode.SUB, left, right);
    }

    public IrValue and(IrValue left, IrValue right) {
        return binary(Opcode.AND, left, right);
    }

    public IrValue or(IrValue left, IrValue right) {
        return binary(Opcode.OR, left, right);
    }

    public IrValue xor(IrValue left, IrValue right) {
        return binary(Opcode.XOR, left, right);
    }

    public IrValue not(IrValue value) {
        return context.value(LLVMBuildNot(ref(), value.ref(), Llvm.UNNAMED));
    }

    public IrValue compare(Comparison predicate, IrValue left, IrValue right) {
        requireOneType(left, right);
        return context.value(
                predicate.isInteger()
                        ? LLVMBuildICmp(ref(), predicate.code, left.ref(), right.ref(), Llvm.UNNAMED)
                        : LLVMBuildFCmp(ref(), predicate.code, left.ref(), right.ref(), Llvm.UNNAMED));
    }

    public IrValue select(IrValue condition, IrValue ifTrue, IrValue ifFalse) {
        requireOneType(ifTrue, ifFalse);
        return context.value(LLVMBuildSelect(ref(), condition.ref(), ifTrue.ref(), ifFalse.ref(), Llvm.UNNAMED));
    }

    /** Some fixed value in place of poison. */
    public IrValue freeze(IrValue value) {
        return context.value(LLVMBuildFreeze(ref(), value.ref(), Llvm.UNNAMED));
    }

    /** A value that already has the type is returned as it is. */
    public IrValue cast(Opcode opcode, IrValue value, IrType type) {
        return context.value(LLVMBuildCast(ref(), opcode.code, value.ref(), type.ref, Llvm.UNNAMED));
    }

    /** Truncates or zero-extends. */
    public IrValue resize(IrValue value, IrType type) {
        return context.value(LLVMBuildIntCast2(ref(), value.ref(), type.ref, 0, Llvm.UNNAMED));
    }

    /** Truncates or sign-extends. */
    public IrValue resizeSigned(IrValue value, IrType type) {
        return context.value(LLVMBuildIntCast2(ref(), value.ref(), type.ref, 1, Llvm.UNNAMED));
    }

    public IrValue bitCast(IrValue value, IrType type) {
        return cast(Opcode.BIT_CAST, value, type);
    }

    public IrValue toPointer(IrValue address) {
        return cast(Opcode.INT_TO_PTR, address, context.pointer());
    }

    public IrValue toAddress(IrValue pointer) {
        return cast(Opcode.PTR_TO_INT, pointer, context.integer(64));
    }

    /** A pointer some bytes on, with no promise that it stays inside its object. */
    public IrValue offset(IrValue pointer, IrValue bytes) {
        return context.value(
                LLVMBuildGEP2(ref(), context.integer(8).ref, pointer.ref(), context.values(List.of(bytes)), 1, ""));
    }

    public IrValue extractLane(IrValue vector, int lane) {
        IrValue index = context.i32(Objects.checkIndex(lane, vector.type().lanes()));
        return context.value(LLVMBuildExtractElement(ref(), vector.ref(), index.ref(), Llvm.UNNAMED));
    }

    public IrValue insertLane(IrValue vector, int lane, IrValue value) {
        IrValue index = context.i32(Objects.checkIndex(lane, vector.type().lanes()));
        return context.value(LLVMBuildInsertElement(ref(), vector.ref(), value.ref(), index.ref(), Llvm.UNNAMED));
    }

    /** Picks lanes, numbered through the first vector and then the second. */
    public IrValue shuffle(IrValue first, IrValue second, int... lanes) {
        requireOneType(first, second);
        IrValue mask = context.constantVector(
                IntStream.of(lanes).mapToObj(context::i32).toList());
        return context.value(LLVMBuildShuffleVector(ref(), first.ref(), second.ref(), mask.ref(), Llvm.UNNAMED));
    }

    public IrValue extractField(IrValue struct, int index) {
        Objects.checkIndex(index, struct.type().fields().size());
        return context.value(LLVMBuildExtractValue(ref(), struct.ref(), index, Llvm.UNNAMED));
    }

    public IrValue insertField(IrValue struct, int index, IrValue value) {
        Objects.checkIndex(index, struct.type().fields().size());
        return context.value(LLVMBuildInsertValue(ref(), struct.ref(), value.ref(), index, Llvm.UNNAMED));
    }

    public IrInstruction alloca(IrType type) {
        return instruction(LLVMBuildAlloca(ref(), type.ref, Llvm.UNNAMED));
    }

    /** A load at the type's natural alignment. */
    public IrInstruction load(IrType type, IrValue pointer) {
        return instruction(LLVMBuildLoad2(ref(), type.ref, pointer.ref(), Llvm.UNNAMED));
    }

    public IrInstruction load(IrGlobal global) {
        return load(global.valueType(), global);
    }

    public IrInstruction store(IrValue value, IrValue pointer) {
        return instruction(LLVMBuildStore(ref(), value.ref(), pointer.ref()));
    }

    /** Gives the old value. Like the other atomic operations, it is sequentially consistent. */
    public IrInstruction atomic(Atomic operation, IrValue pointer, IrValue value) {
        return instruction(LLVMBuildAtomicRMW(ref(), operation.code, pointer.ref(), value.ref(), SEQUENTIAL, 0));
    }

    /** Gives the old value and whether it was the expected one. */
    public IrInstruction compareExchange(IrValue pointer, IrValue expected, IrValue replacement) {
        return instruction(LLVMBuildAtomicCmpXchg(
                ref(), pointer.ref(), expected.ref(), replacement.ref(), SEQUENTIAL, SEQUENTIAL, 0));
    }

    public IrInstruction fence() {
        return instruction(LLVMBuildFence(ref(), SEQUENTIAL, 0, Llvm.UNNAMED));
    }

    public IrInstruction phi(IrType type) {
        return instruction(LLVMBuildPhi(ref(), type.ref, Llvm.UNNAMED));
    }

    public IrInstruction call(IrFunction function, IrValue... arguments) {
        return call(function, List.of(arguments));
    }

    public IrInstruction call(IrFunction function, List<? extends IrValue> arguments) {
        return call(function.valueType(), function, arguments);
    }

    /** Calls a pointer or inline assembly. */
    public IrInstruction call(IrType functionType, IrValue callee, List<? extends IrValue> arguments) {
        functionType.result();
        return instruction(
                LLVMBuildCall2(ref(), functionType.ref, callee.ref(), context.values(arguments), arguments.size(), ""));
    }

    public IrInstruction branch(IrBlock target) {
        return instruction(LLVMBuildBr(ref(), target.ref));
    }

    public IrInstruction branch(IrValue condition, IrBlock ifTrue, IrBlock ifFalse) {
        return instruction(LLVMBuildCondBr(ref(), condition.ref(), ifTrue.ref, ifFalse.ref));
    }

    public IrInstruction switchOn(IrValue value, IrBlock otherwise) {
        return instruction(LLVMBuildSwitch(ref(), value.ref(), otherwise.ref, 4));
    }

    public IrInstruction ret() {
        return instruction(LLVMBuildRetVoid(ref()));
    }

    public IrInstruction ret(IrValue value) {
        return instruction(LLVMBuildRet(ref(), value.ref()));
    }

    /** Returns what a call gave, which may be nothing. */
    public IrInstruction retResultOf(IrInstruction call) {
        return call.type().isVoid() ? ret() : ret(call);
    }

    /** Calls a function that has this one's result type, and returns its result. */
    public IrInstruction tailCall(IrFunction function, List<? extends IrValue> arguments) {
        IrInstruction call = call(function, arguments);
        call.setTail(IrInstruction.Tail.MAY);
        retResultOf(call);
        return call;
    }

    public IrInstruction unreachable() {
        return instruction(LLVMBuildUnreachable(ref()));
    }

    public void moveHere(IrInstruction instruction) {
        String name = instruction.name();
        LLVMInstructionRemoveFromParent(instruction.ref());
        LLVMInsertIntoBuilder(ref(), instruction.ref());
        if (!name.isEmpty()) {
            instruction.setName(name);
        }
    }

    private IrInstruction instruction(LLVMValueRef instruction) {
        return new IrInstruction(context, instruction);
    }

    private LLVMBuilderRef ref() {
        if (!placed) {
            throw new IrError("the builder has no position");
        }
        return builder;
    }

    private static void requireOneType(IrValue left, IrValue right) {
        if (!left.type().equals(right.type())) {
            throw new IrError(left + " and " + right + " differ in type");
        }
    }
}
