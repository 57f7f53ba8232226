package dev.pipeline.pipes.x86.semantics;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.dec.Decoder;
import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.engine.Inputs;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.ir.LlvmEmitter;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.InstructionSet.Translator;
import dev.pipeline.pipes.x86.X86;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Machine code that only branches forward, in a position-independent program. */
final class Snippet {
    static final String TRIPLE = new X86().platform().triple();

    private static final Layout LAYOUT = new Layout(
            new X86().machine(), true, List.of(), List.of(new Range(0, 64)), Layout.FloatEnvironment.UNTOUCHED);

    private final long start;
    private final byte[] code;

    Snippet(long start, byte[] code) {
        this.start = start;
        this.code = code;
    }

    List<Instruction> instructions() {
        return from(start);
    }

    /**
     * Lifts every path into one function. A computed transfer goes on with the next instruction, and leaves in {@code
     * csv.pc} how far off that was. A return gives two stacked results, and takes them back.
     */
    IrFunction lift(IrModule module, String name, int liveFlags, Inputs inputs) {
        return lift(module, name, liveFlags, inputs, Layout.FloatEnvironment.UNTOUCHED);
    }

    IrFunction lift(IrModule module, String name, int liveFlags, Inputs inputs, Layout.FloatEnvironment environment) {
        IrFunction function = module.declare(name, module.context().voidType().function(List.of()));
        function.attributes().add("nounwind", "null_pointer_is_valid");
        IrBuilder builder = module.context().newBuilder().atEnd(function.newBlock(""));
        X86Decoder decoder = new X86Decoder(code, start);
        boolean setsMode = instructions().stream()
                .anyMatch(each -> decoder.decode(each.getIP()).semantics().usesFloatEnvironment());
        LlvmEmitter out =
                new LlvmEmitter(module, builder, LAYOUT.with(setsMode ? Layout.FloatEnvironment.USED : environment));
        follow(new X86InstructionSet().translator(out, inputs), out, builder, start, liveFlags);
        return function;
    }

    private void follow(Translator translator, LlvmEmitter out, IrBuilder builder, long address, int liveFlags) {
        List<Instruction> rest = from(address);
        if (rest.isEmpty()) {
            translator.flush(liveFlags);
            builder.ret();
            return;
        }
        Instruction last = rest.stream().filter(Transfers::covers).findFirst().orElse(rest.get(rest.size() - 1));
        long end = last.getNextIP();
        Block block = new Block(
                address,
                last.getIP(),
                end,
                new Exit.Always(new Edge.DirectBranch(end)),
                Optional.empty(),
                0,
                0,
                4,
                RegisterSet.ALL,
                RegisterSet.NONE);
        Translator.BlockEnd computed = translator.translate(block, bytes(address));
        IrFunction function = builder.block().function();
        Optional<IrValue> condition = computed.condition().map(out::ir);
        computed.destination().map(out::ir).ifPresent(destination -> {
            IrValue next = builder.toAddress(LiftedIr.pointerTo(builder, function.module(), LAYOUT, end));
            builder.store(builder.sub(destination, next), Csv.PC.in(function.module()));
        });
        if (last.getMnemonic() == Mnemonic.RET) {
            translator.giveStackedResults(2);
            translator.takeStackedResults(2);
        }
        translator.flush(0);
        if (condition.isPresent()) {
            IrBlock taken = function.newBlock("");
            IrBlock otherwise = function.newBlock("");
            builder.branch(condition.get(), taken, otherwise);
            LlvmEmitter forked = out.fork();
            follow(translator.fork(forked), forked, builder.atEnd(taken), last.getNearBranchTarget(), liveFlags);
            builder.atEnd(otherwise);
        }
        boolean jumps = last.isJmpShortOrNear() || last.isCallNear();
        LlvmEmitter onward = out.fork();
        follow(translator.fork(onward), onward, builder, jumps ? last.getNearBranchTarget() : end, liveFlags);
    }

    private List<Instruction> from(long address) {
        List<Instruction> instructions = new ArrayList<>();
        Decoder decoder = new Decoder(64, bytes(address), address);
        while (decoder.getIP() < start + code.length) {
            instructions.add(decoder.decode());
        }
        return instructions;
    }

    private byte[] bytes(long address) {
        return Arrays.copyOfRange(code, (int) (address - start), code.length);
    }
}
