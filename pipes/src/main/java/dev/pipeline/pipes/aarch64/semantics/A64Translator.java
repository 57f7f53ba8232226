package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.engine.Inputs;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import dev.pipeline.pipes.machine.Shape;
import dev.pipeline.pipes.machine.Value;
import java.util.Optional;

/** Decodes a block and applies each instruction's rule. */
record A64Translator(Cpu cpu, Inputs inputs) implements Translator {
    @Override
    public BlockEnd translate(Block block, byte[] code) {
        long indexedAt = block.exit() instanceof Exit.Table table
                ? table.index().map(Exit.Index::at).orElse(Instruction.NONE)
                : Instruction.NONE;
        A64Decoder decoder = new A64Decoder(code, block.start(), slot -> false);
        Optional<Value> index = Optional.empty();
        inputs.count("instructions", (block.end() - block.start()) / Decoded.BYTES);
        for (long at = block.start(); ; at += Decoded.BYTES) {
            Decoded instruction = decoder.read(at, at == block.last() ? block.standsFor() : Optional.empty());
            Step step = new Step(cpu, instruction, at, decoder.relativeAt(at));
            cpu.out.at(at);
            instruction.rule.rule().accept(step);
            index = at == indexedAt ? step.scaled.map(value -> value.as(Shape.I64)) : index;
            if (instruction.rule.support() != Rules.Support.WRITTEN) {
                Translator.reportOpaque(
                        inputs, at, instruction.text, instruction.rule.support() == Rules.Support.OPAQUE);
            }
            if (at >= block.last()) {
                return new BlockEnd(
                        step.condition, destinationOf(step, block.exit().edges().get(0)), index);
            }
        }
    }

    /** A branch to where no code is known has its address as the destination. */
    private static Optional<Value> destinationOf(Step last, Edge edge) {
        boolean isUnknown = edge.called().orElse(null) instanceof Callee.Indirect;
        return last.destination.or(() -> isUnknown ? Optional.of(last.out.addressOf(last.relative)) : Optional.empty());
    }

    @Override
    public void flush(int liveFlags) {
        cpu.flush(liveFlags);
    }

    @Override
    public Translator fork(Emitter out) {
        return new A64Translator(cpu.fork(out), inputs);
    }
}
