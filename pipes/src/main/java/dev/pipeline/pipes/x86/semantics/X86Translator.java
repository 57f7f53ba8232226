package dev.pipeline.pipes.x86.semantics;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.fmt.fast.FastFormatter;
import com.github.icedland.iced.x86.fmt.fast.FastStringOutput;
import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.engine.Inputs;
import dev.pipeline.pipes.machine.Emitter;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import dev.pipeline.pipes.machine.Value;
import dev.pipeline.pipes.x86.semantics.cpu.Cpu;
import dev.pipeline.pipes.x86.semantics.cpu.Registers;
import dev.pipeline.pipes.x86.semantics.cpu.Step;
import dev.pipeline.pipes.x86.semantics.integer.Services;
import dev.pipeline.pipes.x86.semantics.real.RealInstruction;
import dev.pipeline.pipes.x86.semantics.x87.StackedResults;
import java.util.Optional;

/** Decodes a block and applies each instruction's rule. */
final class X86Translator implements Translator {

    private final Cpu cpu;
    private final Inputs inputs;

    X86Translator(Cpu cpu, Inputs inputs) {
        this.cpu = cpu;
        this.inputs = inputs;
    }

    @Override
    public BlockEnd translate(Block block, byte[] code) {
        Optional<Exit.Index> indexed = block.exit() instanceof Exit.Table table ? table.index() : Optional.empty();
        Edge edge =
                block.exit() instanceof Exit.Table ? null : block.exit().edges().get(0);
        Optional<Value> index = Optional.empty();
        Transfers.Outcome outcome = Transfers.Outcome.NONE;
        X86Decoder decoder = new X86Decoder(code, block.start());
        cpu.floats().assume(block.stacked());
        int count = 0;
        for (long at = block.start(); at <= block.last(); count++) {
            Instruction instruction = decoder.read(at, at == block.last() ? block.standsFor() : Optional.empty());
            cpu.out().at(at);
            if (indexed.isPresent() && indexed.get().at() == at) {
                index = Optional.of(cpu.registers()
                        .read(Registers.CPU_STATE.csv(indexed.get().register())));
            }
            if (instruction.isInvalid()) {
                // A program may probe the CPU this way, and count on the signal.
                Services.barrier("ud2").apply(new Step(cpu, instruction));
                break;
            }
            outcome = Rules.apply(new Step(cpu, instruction), edge);
            if (Rules.isOpaque(instruction)) {
                reportOpaque(instruction);
            }
            at = instruction.getNextIP();
        }
        inputs.count("instructions", count);
        return new BlockEnd(outcome.condition(), outcome.destination(), index);
    }

    @Override
    public void flush(int liveFlags) {
        cpu.flush(liveFlags);
    }

    @Override
    public Translator fork(Emitter out) {
        return new X86Translator(cpu.fork(out), inputs);
    }

    @Override
    public void takeStackedResults(int count) {
        StackedResults.take(cpu, count);
    }

    @Override
    public void giveStackedResults(int count) {
        StackedResults.give(cpu, count);
    }

    private void reportOpaque(Instruction instruction) {
        FastStringOutput text = new FastStringOutput();
        new FastFormatter().format(instruction, text);
        Translator.reportOpaque(inputs, instruction.getIP(), text.toString(), RealInstruction.canRun(instruction));
    }
}
