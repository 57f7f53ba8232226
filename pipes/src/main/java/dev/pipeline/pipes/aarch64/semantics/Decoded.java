package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.containers.llvm.McDisassembler;
import dev.pipeline.pipes.machine.Recorder;
import dev.pipeline.pipes.machine.Semantics;
import dev.pipeline.pipes.machine.Semantics.Flow;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * An instruction as LLVM's tables read it. Its aliases, such as {@code cmp} and {@code ubfx}, are the source's operations, so the
 * rules go by those. It is the same wherever it lies: a distance to an address reads as 0.
 */
final class Decoded {
    static final int BYTES = 4;

    /** Those that {@link Opaque#EXTENSIONS} lets it run, and the three whose functions stay machine code. */
    static final String FEATURES = "+v8.6a,+crypto,+sha3,+sm4,+fullfp16,+fp16fml,+rand,+mte,+sve2,+sme,+mops";

    /** Not the CPU's: the call through a descriptor of thread-local data, which changes only {@code x0}. */
    static final String DESCRIPTOR_CALL = "tlsdesc";

    /** A slot keeps the last instruction that hashed to it, so the table needs no lock and cannot grow. */
    private static final int SLOT_BITS = 17;

    private static final AtomicReferenceArray<Decoded> TABLE = new AtomicReferenceArray<>(1 << SLOT_BITS);

    /** LLVM is loaded only once there is something to decode. */
    private static final class Tables {
        static final McDisassembler ALL = new McDisassembler("aarch64", FEATURES);
    }

    final int word;
    final String text;

    /** It is empty if the word is no instruction. */
    final String mnemonic;

    final List<Operand> operands;
    final Flow flow;
    final Rules.Found rule;
    private volatile @Nullable Semantics semantics;

    Decoded(int word, String line) {
        this.word = word;
        // A conditional branch has its condition as an operand, like every other instruction.
        text = line.replace('\t', ' ').replaceFirst("^bc?\\.(\\w+) ", "b.cond $1, ");
        int space = text.indexOf(' ');
        mnemonic = space < 0 ? text : text.substring(0, space);
        operands = Operand.parseAll(text.substring(mnemonic.length()));
        flow = Branches.flowOf(mnemonic);
        rule = Rules.find(this);
    }

    static Decoded of(int whole) {
        int word = whole & ~Distance.maskIn(whole);
        int slot = (word * 0x9e3779b1) >>> -SLOT_BITS;
        Decoded known = TABLE.get(slot);
        if (known == null || known.word != word) {
            known = new Decoded(
                    word,
                    Tables.ALL.read(ByteBuffer.allocate(BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putInt(word)
                            .array()));
            TABLE.set(slot, known);
        }
        return known;
    }

    Semantics semantics() {
        Semantics known = semantics;
        if (known == null) {
            known = record();
            semantics = known;
        }
        return known;
    }

    private Semantics record() {
        Recorder recorder = new Recorder(Registers.CPU_STATE);
        Cpu cpu = new Cpu(recorder);
        Step step = new Step(cpu, this, Semantics.NEXT - BYTES, Semantics.RELATIVE);
        rule.rule().accept(step);
        cpu.flush(-1);
        Set<Semantics.Trait> traits = EnumSet.noneOf(Semantics.Trait.class);
        if (mnemonic.equals("nop")) {
            traits.add(Semantics.Trait.PADDING);
        } else if (mnemonic.equals("adrp")) {
            traits.add(Semantics.Trait.NAMES_PAGE);
        } else if (rule.support() == Rules.Support.NONE) {
            traits.addAll(Set.of(Semantics.Trait.UNLIKELY, Semantics.Trait.NEEDS_MACHINE_CODE));
        } else if (flow == Flow.INVALID || mnemonic.equals("udf")) {
            traits.add(Semantics.Trait.UNLIKELY);
        }
        // The link register is no argument for being returned to.
        return recorder.finish(
                new Semantics.Form(flow, traits, 0, 0),
                step.condition,
                step.destination.filter(unused -> flow != Flow.RETURN));
    }
}
