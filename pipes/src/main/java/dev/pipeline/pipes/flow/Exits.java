package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.Semantics;
import java.util.Optional;

/** Where an instruction leads, as far as that shows without knowing any register. */
final class Exits {
    private static final Exit UNREACHABLE = new Exit.Always(Edge.Abnormal.UNREACHABLE);

    private final Program program;
    private final long entry;

    Exits(Program program, long entry) {
        this.program = program;
        this.entry = entry;
    }

    /** Whatever depends on a register starts as a dead end, which {@link Walk} opens when it sees the need. */
    Exit of(Instruction last) {
        return switch (last.flow()) {
            case NEXT -> new Exit.Always(fallThrough(last));
            case JUMP -> new Exit.Always(jump(last));
            case CONDITIONAL_JUMP -> new Exit.Conditional(jump(last), fallThrough(last));
            case CALL ->
                last.relative() == last.end() && !isOtherEntry(last.end())
                        ? new Exit.Always(new Edge.DirectBranch(last.end()))
                        : call(last, callee(last.relative()));
            case INDIRECT_CALL -> call(last, program.linkage.throughSlot(last.relative()));
            case INDIRECT_JUMP -> {
                Callee callee = program.linkage.throughSlot(last.relative());
                yield new Exit.Always(
                        callee instanceof Callee.Indirect ? Edge.Abnormal.UNRESOLVED_JUMP : tailCall(callee));
            }
            case RETURN -> new Exit.Always(new Edge.Return(false, 0));
            case POPPING_RETURN -> new Exit.Always(Edge.Abnormal.BROKEN_RETURN);
            case FAR -> new Exit.Always(Edge.Abnormal.LONG_JUMP);
            case SYSTEM_CALL -> new Exit.Always(Edge.Abnormal.KILLER);
            case TRAP -> UNREACHABLE;
            case INVALID -> new Exit.Always(Edge.Abnormal.INVALID_INSTRUCTION);
        };
    }

    /** A second entry within this function's extent does not cut it: the code from there on belongs to both. */
    private boolean isOtherEntry(long address) {
        return address != entry && program.entries.contains(address) && !isWithinExtent(address);
    }

    private boolean isWithinExtent(long address) {
        Extents.Extent extent = program.extents.at(entry);
        return extent != null
                && extent.range().contains(address)
                && address != extent.range().start();
    }

    Edge fallThrough(Instruction last) {
        long next = last.end();
        if (isOtherEntry(next)) {
            return tailCall(new Callee.Local(next));
        }
        return program.memory.isCode(next) ? new Edge.DirectBranch(next) : Edge.Abnormal.UNREACHABLE;
    }

    Edge tailCall(Callee callee) {
        return new Edge.TailCall(callee, program.isNoreturn(callee), false);
    }

    /** The call with its way back, unless the function's code ends with it. */
    Exit returning(Instruction call, Callee callee) {
        return new Exit.Always(new Edge.FunctionCall(
                callee,
                endsCode(call) ? Optional.empty() : Optional.of(call.end()),
                program.extents.handlingOf(call),
                0));
    }

    private Exit call(Instruction call, Callee callee) {
        return program.isNoreturn(callee) || program.exitsOnStatus(callee)
                ? new Exit.Always(new Edge.FunctionCall(callee, Optional.empty(), program.extents.handlingOf(call), 0))
                : returning(call, callee);
    }

    private boolean endsCode(Instruction call) {
        Extents.Extent extent = program.extents.at(call.address());
        if (extent != null) {
            return call.end() >= extent.range().end() || isOtherEntry(call.end());
        }
        long limit = program.homeOf(call.address()).end();
        long next = program.memory.skipPadding(call.end(), limit);
        return next >= limit || (next > call.end() && program.guessedEntries.contains(next));
    }

    private Edge jump(Instruction jump) {
        long target = jump.relative();
        if (target == entry) {
            return new Edge.DirectBranch(target);
        }
        boolean leaves = isOtherEntry(target)
                || (jump.flow() == Semantics.Flow.JUMP
                        && program.guessedEntries.contains(target)
                        && !isWithinExtent(target))
                || !program.memory.isCode(target)
                || program.linkage.isStub(target);
        return leaves
                ? tailCall(callee(target))
                : program.extents.heightAt(target).isPresent()
                        ? Edge.Abnormal.UNREACHABLE
                        : new Edge.DirectBranch(target);
    }

    private Callee callee(long target) {
        if (!program.memory.isCode(target)) {
            return new Callee.Indirect();
        }
        return program.linkage.throughStub(target).orElse(new Callee.Local(target));
    }
}
