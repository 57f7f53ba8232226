package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMAddCase;
import static org.bytedeco.llvm.global.LLVM.LLVMAddIncoming;
import static org.bytedeco.llvm.global.LLVM.LLVMAttributeFunctionIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAllocatedType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetCalledFunctionType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetCalledValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFCmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetICmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIncomingBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIndices;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDNodeNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNextInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumArgOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMGetPreviousInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTailCallKind;
import static org.bytedeco.llvm.global.LLVM.LLVMGetVolatile;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionEraseFromParent;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionGetDebugLoc;
import static org.bytedeco.llvm.global.LLVM.LLVMMDNodeInContext2;
import static org.bytedeco.llvm.global.LLVM.LLVMMDStringInContext2;
import static org.bytedeco.llvm.global.LLVM.LLVMMetadataAsValue;
import static org.bytedeco.llvm.global.LLVM.LLVMSetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMSetInstructionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMSetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMSetTailCallKind;
import static org.bytedeco.llvm.global.LLVM.LLVMSetVolatile;
import static org.bytedeco.llvm.global.LLVM.LLVMTailCallKindMustTail;
import static org.bytedeco.llvm.global.LLVM.LLVMTailCallKindNoTail;
import static org.bytedeco.llvm.global.LLVM.LLVMTailCallKindNone;
import static org.bytedeco.llvm.global.LLVM.LLVMTailCallKindTail;
import static org.bytedeco.llvm.global.LLVM.LLVMValueAsMetadata;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** An instruction. */
public final class IrInstruction extends IrValue {
    private static final String WEIGHTS = "branch_weights";

    /** What a call promises about its caller's frame. */
    public enum Tail {
        NONE(LLVMTailCallKindNone),
        MAY(LLVMTailCallKindTail),
        MUST(LLVMTailCallKindMustTail),
        NEVER(LLVMTailCallKindNoTail);

        private final int code;

        Tail(int code) {
            this.code = code;
        }
    }

    IrInstruction(IrContext context, LLVMValueRef ref) {
        super(context, ref);
    }

    public Opcode opcode() {
        return Opcode.of(LLVMGetInstructionOpcode(ref()));
    }

    public boolean is(Opcode opcode) {
        return LLVMGetInstructionOpcode(ref()) == opcode.code;
    }

    public IrBlock block() {
        return new IrBlock(context, LLVMGetInstructionParent(ref()));
    }

    public IrFunction function() {
        return block().function();
    }

    public Optional<IrInstruction> next() {
        return Optional.ofNullable(LLVMGetNextInstruction(ref())).map(each -> new IrInstruction(context, each));
    }

    public Optional<IrInstruction> previous() {
        return Optional.ofNullable(LLVMGetPreviousInstruction(ref())).map(each -> new IrInstruction(context, each));
    }

    public int operandCount() {
        return LLVMGetNumOperands(ref());
    }

    public IrValue operand(int index) {
        return context.value(LLVMGetOperand(ref(), Objects.checkIndex(index, operandCount())));
    }

    public List<IrValue> operands() {
        return IntStream.range(0, operandCount()).mapToObj(this::operand).toList();
    }

    public void setOperand(int index, IrValue value) {
        LLVMSetOperand(ref(), Objects.checkIndex(index, operandCount()), value.ref());
    }

    public void replaceOperand(IrValue old, IrValue replacement) {
        for (int i = operandCount() - 1; i >= 0; i--) {
            if (operand(i).equals(old)) {
                setOperand(i, replacement);
            }
        }
    }

    /** The machine address that this instruction comes from, or 0. */
    public long address() {
        return Provenance.addressOf(LLVMInstructionGetDebugLoc(ref()));
    }

    /** The function that this instruction calls directly, if it is such a call. */
    public Optional<IrFunction> calledFunction() {
        return is(Opcode.CALL) ? context.value(LLVMGetCalledValue(ref())).asFunction() : Optional.empty();
    }

    public IrType calledType() {
        require(Opcode.CALL);
        return context.type(LLVMGetCalledFunctionType(ref()));
    }

    public List<IrValue> arguments() {
        require(Opcode.CALL);
        return IntStream.range(0, LLVMGetNumArgOperands(ref()))
                .mapToObj(this::operand)
                .toList();
    }

    public Attributes attributes() {
        require(Opcode.CALL);
        return Attributes.ofCall(this, LLVMAttributeFunctionIndex);
    }

    public Attributes argumentAttributes(int index) {
        require(Opcode.CALL);
        return Attributes.ofCall(this, index + 1);
    }

    public Tail tail() {
        require(Opcode.CALL);
        int code = LLVMGetTailCallKind(ref());
        return Stream.of(Tail.values())
                .filter(tail -> tail.code == code)
                .findFirst()
                .orElseThrow();
    }

    public void setTail(Tail tail) {
        require(Opcode.CALL);
        LLVMSetTailCallKind(ref(), tail.code);
    }

    /** Takes LLVM's number for the convention. */
    public void setCallingConvention(int convention) {
        require(Opcode.CALL);
        LLVMSetInstructionCallConv(ref(), convention);
    }

    public Comparison predicate() {
        require(Opcode.ICMP, Opcode.FCMP);
        return Comparison.of(is(Opcode.ICMP) ? LLVMGetICmpPredicate(ref()) : LLVMGetFCmpPredicate(ref()));
    }

    /** A switch's constants, in the order of its successors after the first. */
    public List<IrValue> cases() {
        require(Opcode.SWITCH);
        return IntStream.range(1, operandCount() / 2)
                .mapToObj(i -> operand(2 * i))
                .toList();
    }

    /** The field of a struct that is taken or set; for a nested one, the outermost. */
    public int fieldIndex() {
        require(Opcode.EXTRACT_VALUE, Opcode.INSERT_VALUE);
        return LLVMGetIndices(ref()).get();
    }

    public IrType allocatedType() {
        require(Opcode.ALLOCA);
        return context.type(LLVMGetAllocatedType(ref()));
    }

    public boolean isVolatile() {
        require(Opcode.LOAD, Opcode.STORE, Opcode.CMPXCHG, Opcode.ATOMIC_RMW);
        return LLVMGetVolatile(ref()) != 0;
    }

    public IrInstruction setVolatile(boolean isVolatile) {
        require(Opcode.LOAD, Opcode.STORE, Opcode.CMPXCHG, Opcode.ATOMIC_RMW);
        LLVMSetVolatile(ref(), isVolatile ? 1 : 0);
        return this;
    }

    public IrInstruction setAlignment(int bytes) {
        require(Opcode.LOAD, Opcode.STORE, Opcode.ALLOCA, Opcode.CMPXCHG, Opcode.ATOMIC_RMW);
        LLVMSetAlignment(ref(), bytes);
        return this;
    }

    public void addCase(IrValue constant, IrBlock target) {
        require(Opcode.SWITCH);
        if (constant.asLong().isEmpty()) {
            throw new IrError("a case needs an integer constant, not " + constant);
        }
        LLVMAddCase(ref(), constant.ref(), target.ref);
    }

    public void addIncoming(IrValue value, IrBlock from) {
        require(Opcode.PHI);
        try (PointerPointer<Pointer> blocks = new PointerPointer<>(1).put(0, from.ref)) {
            LLVMAddIncoming(ref(), context.values(List.of(value)), blocks, 1);
        }
    }

    public IrBlock incomingBlock(int index) {
        require(Opcode.PHI);
        return new IrBlock(context, LLVMGetIncomingBlock(ref(), Objects.checkIndex(index, operandCount())));
    }

    /** Attaches a tuple of constants. */
    public void setMetadata(String kind, List<IrValue> constants) {
        LLVMSetMetadata(ref(), context.metadataKind(kind), LLVMMetadataAsValue(context.ref, context.node(constants)));
    }

    /** Says how often a branch goes to each of its successors, in proportion. */
    public void setBranchWeights(int... weights) {
        List<LLVMMetadataRef> parts =
                new ArrayList<>(List.of(LLVMMDStringInContext2(context.ref, WEIGHTS, WEIGHTS.length())));
        Arrays.stream(weights)
                .forEach(weight ->
                        parts.add(LLVMValueAsMetadata(context.i32(weight).ref())));
        LLVMSetMetadata(
                ref(),
                context.metadataKind("prof"),
                LLVMMetadataAsValue(
                        context.ref,
                        LLVMMDNodeInContext2(context.ref, context.array(parts, part -> part), parts.size())));
    }

    /** The constants of an attached tuple; none if it is absent. */
    public List<IrValue> metadata(String kind) {
        LLVMValueRef node = LLVMGetMetadata(ref(), context.metadataKind(kind));
        return Llvm.isPresent(node)
                ? IntStream.range(0, LLVMGetMDNodeNumOperands(node))
                        .mapToObj(i -> context.value(LLVMGetOperand(node, i)))
                        .toList()
                : List.of();
    }

    public boolean hasMetadata(String kind) {
        return Llvm.isPresent(LLVMGetMetadata(ref(), context.metadataKind(kind)));
    }

    public void delete() {
        requireUnused();
        LLVMInstructionEraseFromParent(ref());
    }

    /** Deletes unused arithmetic or an unused plain load, and then its first operand likewise. */
    public void deleteIfDead() {
        boolean pure = switch (opcode()) {
            case ADD, SUB, INT_TO_PTR, PTR_TO_INT -> true;
            case LOAD -> !isVolatile();
            default -> false;
        };
        if (pure && !isUsed()) {
            Optional<IrInstruction> operand = operand(0).asInstruction();
            delete();
            operand.ifPresent(IrInstruction::deleteIfDead);
        }
    }

    /** Puts a value in this instruction's place. */
    public void replaceWith(IrValue replacement) {
        replaceUsesWith(replacement);
        delete();
    }

    private void require(Opcode... allowed) {
        int code = LLVMGetInstructionOpcode(ref());
        for (Opcode opcode : allowed) {
            if (opcode.code == code) {
                return;
            }
        }
        throw new IrError(this + " is not one of " + List.of(allowed));
    }
}
