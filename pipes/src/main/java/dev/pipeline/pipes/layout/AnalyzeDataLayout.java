package dev.pipeline.pipes.layout;

import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Step;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.stack.Frames;
import dev.pipeline.pipes.track.DecodedBlock;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds structs, arrays and pointers from how memory is accessed. It summarises machine code and not IR, so that the types
 * of one function do not need all others lifted.
 */
public final class AnalyzeDataLayout extends Pipe<Pipe.NoOptions> {
    public AnalyzeDataLayout() {
        super(
                "analyze-data-layout",
                "finds structs, arrays and pointers from how memory is accessed",
                NoOptions.class,
                Contract.from(Kinds.STACK_ACCESSES_SEGREGATED)
                        .reading(Kinds.CFG, Kinds.PROTOTYPE, Kinds.MODEL, Kinds.BINARY)
                        .to(Kinds.TYPES));
    }

    @Override
    public Pass<Types> configure(Contract contract, NoOptions options) {
        return new Analysis();
    }

    /**
     * What was found in the whole program.
     *
     * @param globals the type of each that code accesses
     * @param pointedTo by function, the types that its pointers lead to
     */
    public record Overview(
            SortedMap<String, Struct> structs, NavigableMap<Long, CType> globals, Map<Long, List<CType>> pointedTo) {
        public static final Overview NONE =
                new Overview(Collections.emptySortedMap(), Collections.emptyNavigableMap(), Map.of());
    }

    /** The pass of one entry. */
    public static final class Analysis implements Pass<Types> {
        private final Step<Summary> summaries = new Step<>("summary", Summary.CONTAINER, Analysis::summarize);
        private final Step<Solution> solution = new Step<>("solve", Solution.CONTAINER, (key, inputs) -> solve(inputs));

        /** It lifts nothing. The inputs must be those of this entry. */
        public Overview overview(Inputs inputs) {
            return inputs.read(solution, Key.WHOLE).overview();
        }

        @Override
        public List<Step<?>> steps() {
            return List.of(summaries, solution);
        }

        @Override
        public Types run(Key key, Inputs inputs) {
            Solution own = inputs.read(solution, Key.WHOLE, Solution.FUNCTION, key.text());
            try (IrContext context = new IrContext()) {
                IrModule module =
                        inputs.read(Kinds.STACK_ACCESSES_SEGREGATED, key).open(context);
                SortedMap<Long, Targets> signatures = new TreeMap<>();
                for (IrFunction function : module.functions()) {
                    Symbols.entryOf(function.name())
                            .or(() -> Symbols.importOf(function.name()).flatMap(name -> definitionOf(name, inputs)))
                            .ifPresent(entry -> signatures.put(
                                    entry,
                                    inputs.read(
                                            solution,
                                            Key.WHOLE,
                                            Solution.SIGNATURE,
                                            Addresses.key(entry).text())));
                }
                return own.typesOf(
                        Addresses.entryOf(key),
                        Frames.sizeIn(LiftedIr.liftedFunctionOf(module)),
                        signatures,
                        Assignments.in(key, inputs));
            }
        }

        private Solution solve(Inputs inputs) {
            List<Key> keys = inputs.read(Kinds.MODEL, Key.WHOLE, Model.ENTRIES, "").stream()
                    .map(Addresses::key)
                    .toList();
            Map<Long, Summary> byEntry = new LinkedHashMap<>();
            inputs.readAll(summaries, keys).forEach((key, summary) -> byEntry.put(Addresses.entryOf(key), summary));
            return Solution.of(
                    byEntry,
                    inputs.read(Kinds.MODEL, Key.WHOLE, Model.TYPED, ""),
                    Architectures.of(inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, ""))
                            .convention());
        }

        private static Summary summarize(Key key, Inputs inputs) {
            Cfg cfg = inputs.read(Kinds.CFG, key);
            Layout layout = inputs.read(Kinds.MODEL, Key.WHOLE, Model.LAYOUT, "");
            Architecture architecture = Architectures.of(layout);

            Map<Callee, Prototype> prototypes = new HashMap<>();
            Map<Long, Optional<Long>> pointers = new HashMap<>();
            Prototype own = prototypeOf(new Callee.Local(cfg.entry()), architecture, inputs);
            PointerInterpreter interpreter = new PointerInterpreter(
                    architecture,
                    own,
                    callee -> prototypes.computeIfAbsent(callee, unused -> prototypeOf(callee, architecture, inputs)),
                    callee -> callee instanceof Callee.Imported imported
                            ? definitionOf(imported.name(), inputs)
                                    .<Callee>map(Callee.Local::new)
                                    .orElse(callee)
                            : callee,
                    word -> pointers.computeIfAbsent(word, unused -> Image.readPointer(inputs, Kinds.BINARY, word)));
            Summarizer summarizer = new Summarizer(cfg.entry(), layout);
            PointerFlow.trace(
                    cfg.entry(), DecodedBlock.of(cfg, architecture.instructionSet(), inputs), interpreter, summarizer);
            return summarizer.summary(own.arguments());
        }

        /** The library's own function that it calls through a slot. */
        private static Optional<Long> definitionOf(String imported, Inputs inputs) {
            return Optional.of(imported)
                    .filter(name -> name.contains("@"))
                    .flatMap(name -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, name))
                    .flatMap(Import::ownFunction);
        }

        private static Prototype prototypeOf(Callee callee, Architecture architecture, Inputs inputs) {
            if (callee instanceof Callee.Local local) {
                return inputs.read(Kinds.PROTOTYPE, Addresses.key(local.entry()), Prototype.SOURCE, "");
            } else if (callee instanceof Callee.Imported imported) {
                return inputs.read(Kinds.MODEL, Key.WHOLE, Model.IMPORT, imported.name())
                        .map(architecture.convention()::prototypeOf)
                        .orElseGet(architecture.convention()::maximal);
            }
            return architecture.convention().maximal();
        }
    }
}
