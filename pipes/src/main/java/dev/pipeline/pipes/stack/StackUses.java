package dev.pipeline.pipes.stack;

import dev.pipeline.containers.llvm.IrInstruction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrParts;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.llvm.Opcode;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.kinds.ir.LiftedIr;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/** What a function does with its stack addresses: it reads or writes there, or lets them escape our sight. */
record StackUses(List<Access> accesses, List<Escape> escapes) {
    /** A load or store at a constant offset. */
    record Access(IrInstruction instruction, long offset, IrType type, long size) {
        boolean isLoad() {
            return instruction.is(Opcode.LOAD);
        }

        long end() {
            return offset + size;
        }

        LongStream words(long word) {
            return LongStream.iterate(offset & -word, at -> at < end(), at -> at + word);
        }

        void redirect(IrValue pointer) {
            instruction.setOperand(isLoad() ? 0 : 1, pointer);
        }

        /** Whether it stores what a register held on entry, which no reader can tell from any other value. */
        boolean savesRegister() {
            return !isLoad()
                    && wholeOf(instruction.operand(0))
                            .asInstruction()
                            .flatMap(IrInstruction::calledFunction)
                            .filter(callee -> callee.name().startsWith(Symbols.INITIAL_PREFIX))
                            .isPresent();
        }

        /** Of a vector register, only the lower half may have to be saved. */
        private static IrValue wholeOf(IrValue value) {
            return value.asInstruction()
                    .filter(part -> part.is(Opcode.BIT_CAST) || IrParts.sort(part) == IrParts.Sort.EXTRACT_LANE)
                    .map(part -> wholeOf(part.operand(0)))
                    .orElse(value);
        }

        boolean pushesReturnAddress() {
            return instruction.hasMetadata(LiftedIr.RETURN_ADDRESS);
        }
    }

    /** Any other use of an address, as an integer or as a pointer. */
    record Escape(IrInstruction user, IrValue value, long offset) {
        boolean isIndexed() {
            return user.is(Opcode.ADD);
        }
    }

    /** Takes the calls whose last argument is the stack pointer, which is no use of the stack. */
    static StackUses of(StackOffsets offsets, IrModule module, Set<IrInstruction> guestCalls) {
        StackUses uses = new StackUses(new ArrayList<>(), new ArrayList<>());
        offsets.all().forEach((value, offset) -> {
            for (IrInstruction user : new LinkedHashSet<>(value.usingInstructions())) {
                if (user.is(Opcode.INT_TO_PTR)
                        && user.type().equals(module.context().pointer())) {
                    uses.addUsesOf(user, offset, module);
                } else if (guestCalls.contains(user)) {
                    List<IrValue> arguments = user.arguments();
                    if (arguments.subList(0, arguments.size() - 1).contains(value)) {
                        uses.escapes.add(new Escape(user, value, offset));
                    }
                } else if (offsets.of(user).isEmpty()) {
                    uses.escapes.add(new Escape(user, value, offset));
                }
            }
        });
        return uses;
    }

    private void addUsesOf(IrInstruction pointer, long offset, IrModule module) {
        for (IrInstruction user : new LinkedHashSet<>(pointer.usingInstructions())) {
            if (user.is(Opcode.LOAD)
                    || (user.is(Opcode.STORE) && !user.operand(0).equals(pointer))) {
                IrType type =
                        user.is(Opcode.LOAD) ? user.type() : user.operand(0).type();
                accesses.add(new Access(user, offset, type, module.storeSize(type)));
            } else {
                escapes.add(new Escape(user, pointer, offset));
            }
        }
    }
}
