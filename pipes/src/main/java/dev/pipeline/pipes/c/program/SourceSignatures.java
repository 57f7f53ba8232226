package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.graph.Callee;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Declares the program's own functions in readable C. */
public final class SourceSignatures {

    private final Program program;

    private final Map<Long, SourceSignature> known = new HashMap<>();

    SourceSignatures(Program program) {
        this.program = program;
    }

    SourceSignature of(long entry) {
        return known.computeIfAbsent(entry, this::choose);
    }

    /** A function's declaration, which links it by its address. */
    public static String declarationOf(String head, long entry, boolean isNoreturn) {
        return (isNoreturn ? "NORETURN " : "") + head + " LIFTED(" + Addresses.digits(entry) + ");";
    }

    private SourceSignature choose(long entry) {
        PrototypeChoice.Chosen chosen = new PrototypeChoice(program.architecture(), program.types())
                .of(
                        program.prototypeOf(entry),
                        program.ask(Model.DECLARED, entry),
                        program.ask(Model.NAME, entry).orElse(""),
                        program.ask(Model.ADDRESS_TAKEN, entry),
                        program.types().found().signatureOf(entry))
                .with(program.ask(Model.PARAMETERS, entry));
        if (chosen.dropsResults() && entry == program.entry()) {
            program.guess("its callers need no more results than it shows");
        }
        if (entry == program.entry()) {
            program.notes().parameters().forEach((number, declared) -> {
                List<CType> own = chosen.type().parameters();
                if (number > own.size()
                        || !(declared.type().equals(Basic.NONE)
                                || declared.type().equals(own.get((int) (number - 1))))) {
                    program.ignore(
                            entry,
                            "the function has no parameter " + number + " that could be " + declared.name()
                                    + " as it is declared; give the function a prototype");
                }
            });
        }
        return signature(entry, chosen);
    }

    private SourceSignature signature(long entry, PrototypeChoice.Chosen chosen) {
        CType.Function type = chosen.type();
        Placement placement = chosen.placement();
        Prototype prototype = program.prototypeOf(entry);
        String name = program.mention(entry).orElseThrow();
        Set<CFunction.Declaration> declarations = new TreeSet<>();
        program.types().declare(type, false, declarations);
        declarations.add(new CFunction.Declaration(
                CFunction.Section.FUNCTIONS,
                entry,
                declarationOf(CText.head(type, name, List.of()), entry, prototype.noreturn())));
        Map<Integer, Long> reaches = new HashMap<>();
        for (int i = 0; i < placement.parameters().size(); i++) {
            int place = i;
            placement.parameters().get(i).stream()
                    .limit(1)
                    .map(piece -> program.types()
                            .found()
                            .signatureOf(entry)
                            .reaches()
                            .get(Origin.parameter(prototype.arguments().indexOf(piece.register()))))
                    .filter(Objects::nonNull)
                    .forEach(reach -> reaches.put(place, reach));
        }
        return new SourceSignature(
                new Callee.Routine(
                        name,
                        type.parameters(),
                        type.result(),
                        prototype.noreturn() ? Set.of(Callee.Trait.NORETURN) : Set.of(),
                        List.copyOf(declarations),
                        Optional.of(new Callee.Source(type, chosen.names(), "", reaches))),
                placement,
                chosen.tail(),
                chosen.guessed());
    }
}
