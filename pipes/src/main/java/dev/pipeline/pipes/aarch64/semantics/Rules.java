package dev.pipeline.pipes.aarch64.semantics;

import java.util.function.Consumer;

/** Finds the semantics of an instruction. To add one, give its mnemonic a rule in the class of its family. */
final class Rules {
    /** How an instruction is lifted. */
    enum Support {
        WRITTEN,
        /** The CPU runs it, as inline assembly. */
        OPAQUE,
        /** It needs state that lifted code does not keep, such as SVE's. */
        NONE
    }

    record Found(Consumer<Step> rule, Support support) {}

    private Rules() {}

    static Found find(Decoded instruction) {
        if (!Opaque.hasKnownState(instruction)) {
            return unsupported();
        }
        Consumer<Step> rule = Branches.rule(instruction);
        if (rule == null) {
            rule = Transfers.rule(instruction);
        }
        if (rule == null) {
            boolean usesVectors = instruction.operands.stream()
                    .anyMatch(each -> each instanceof Operand.Register register && !register.isGeneral());
            rule = usesVectors ? Floats.rule(instruction) : Integers.rule(instruction.mnemonic);
            rule = rule == null && usesVectors ? Vectors.rule(instruction) : rule;
        }
        return rule != null
                ? new Found(rule, Support.WRITTEN)
                : Opaque.canRun(instruction) ? new Found(Opaque::run, Support.OPAQUE) : unsupported();
    }

    private static Found unsupported() {
        return new Found(step -> step.out.unsupported(step.address), Support.NONE);
    }
}
