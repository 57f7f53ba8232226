package dev.pipeline.pipes.c;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.kinds.ir.LiftedIr;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Graph;
import dev.pipeline.pipes.c.graph.GraphText;
import dev.pipeline.pipes.c.graph.GraphVerifier;
import dev.pipeline.pipes.c.passes.Passes;
import dev.pipeline.pipes.c.program.Conventions;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.c.program.SourceSignatures;
import dev.pipeline.pipes.c.read.GraphReader;
import dev.pipeline.pipes.c.read.Preparation;
import dev.pipeline.pipes.c.read.RegisterLocations;
import dev.pipeline.pipes.c.syntax.Definition;
import dev.pipeline.pipes.c.syntax.Printer;
import dev.pipeline.pipes.c.syntax.Stmt;
import dev.pipeline.pipes.c.write.FunctionWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The steps from one function's module to its C. */
final class Decompilation {
    private final long entry;
    private final Inputs inputs;
    private final EmitC.Options options;
    private final Program program;
    private final Conventions conventions;
    private final Map<IrFunction, List<CFunction.Declaration>> helpers = new HashMap<>();
    private List<String> dump = List.of();

    Decompilation(long entry, Inputs inputs, Flavor flavor, EmitC.Options options) {
        this.options = options;
        this.entry = entry;
        this.inputs = inputs;
        program = new Program(inputs, flavor, entry);
        conventions = new Conventions(program, entry, program.types().found(), this::helper);
    }

    CFunction of(IrModule module) {
        Preparation.apply(module, inputs, program.flavor());
        IrFunction lifted = LiftedIr.liftedFunctionOf(module);
        FunctionWriter.Written own = write(
                lifted,
                "",
                program.isReadable()
                        ? RegisterLocations.UNKNOWN
                        : RegisterLocations.in(lifted, entry, program, conventions));
        Set<CFunction.Declaration> declarations = new TreeSet<>(own.declarations());
        Optional<FunctionWriter.Written> adapter = module.function(Symbols.adapter(entry))
                .filter(unused -> !program.isReadable())
                .map(function -> write(function, "", RegisterLocations.UNKNOWN));
        adapter.ifPresent(written -> declarations.addAll(written.declarations()));
        if (program.isReadable()) {
            declarations.add(new CFunction.Declaration(
                    CFunction.Section.DEFINED,
                    entry,
                    SourceSignatures.declarationOf(
                            own.style().head(own.definition()),
                            entry,
                            program.prototypeOf(entry).noreturn())));
            reportGuesses();
        }
        List<CFunction.Line> printed = print(own);
        printed.set(0, new CFunction.Line(printed.get(0).text(), entry));
        count(own.definition(), printed.size());
        List<CFunction.Line> body = Comments.addTo(printed, program);
        // A line of the dump holds only identifiers and numbers, so it cannot end its comment.
        dump.forEach(line -> body.add(new CFunction.Line("// " + line, entry)));
        return new CFunction(
                program.flavor(),
                List.copyOf(declarations),
                body,
                adapter.map(Decompilation::print).orElse(List.of()),
                program.names(),
                new CFunction.Legend(
                        own.variables(), program.imports(), program.types().made()));
    }

    private static List<CFunction.Line> print(FunctionWriter.Written written) {
        return Printer.print(written.definition(), written.style());
    }

    private FunctionWriter.Written write(IrFunction function, String storage, RegisterLocations locations) {
        Graph graph = GraphReader.read(function, program, conventions, locations);
        Passes.run(
                graph,
                program.flavor(),
                new Passes.Context(program.layout()::isReadOnly, program::constantAt, () -> program),
                step -> {
                    if (options.verify()) {
                        GraphVerifier.verify(graph);
                    }
                    if (step.equals(options.dump()) && LiftedIr.isLifted(function)) {
                        dump = GraphText.of(graph);
                    }
                });
        List<String> features = function.targetFeatures();
        String target =
                features.isEmpty() ? "" : "TARGET(\"" + program.dialect().target(features) + "\") ";
        Optional<SourceSignature> signature =
                Optional.of(entry).filter(unused -> LiftedIr.isLifted(function)).map(program::signatureOf);
        Callee.Routine own = signature
                .filter(unused -> program.isReadable())
                .map(SourceSignature::routine)
                .orElseGet(() -> conventions.of(function).routine());
        return FunctionWriter.write(graph, own, signature, storage + target, program);
    }

    private List<CFunction.Declaration> helper(IrFunction function) {
        if (function.isDeclaration()) {
            throw new TargetFailure("there is no C for a call of " + function.name());
        }
        if (!helpers.containsKey(function)) {
            FunctionWriter.Written written = write(function, "static inline ", RegisterLocations.UNKNOWN);
            List<CFunction.Declaration> all = new ArrayList<>(written.declarations());
            all.add(new CFunction.Declaration(CFunction.Section.HELPERS, CFunction.text(print(written))));
            helpers.put(function, all);
        }
        return requireNonNull(helpers.get(function));
    }

    private void reportGuesses() {
        Prototype.Source source = program.prototypeOf(entry).roles().source();
        if (source.isDoubtful() && program.ask(Model.DECLARED, entry).isEmpty()) {
            program.guess("its callers, which are not all known, keep to the prototype that it seems to have");
        }
        if (!program.guesses().isEmpty()) {
            inputs.report(Diagnostic.note(
                    "readable-guess",
                    entry,
                    "its ReadableC behaves like the original if " + String.join(", and if ", program.guesses())));
        }
    }

    private void count(Definition function, int lines) {
        List<Stmt> statements = new ArrayList<>();
        Stmt.walk(function.body(), statements::add);
        long gotos = statements.stream().filter(Stmt.Goto.class::isInstance).count();
        inputs.count("cLines", lines);
        inputs.count("gotos", gotos);
        inputs.count("functionsWithGotos", gotos > 0 ? 1 : 0);
    }
}
