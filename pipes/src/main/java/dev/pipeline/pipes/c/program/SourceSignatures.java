package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;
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

    public SourceSignatures(Program program) {
        this.program = program;
    }

    public SourceSignature of(long entry) {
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
                        program.types().found().signatureOf(entry));
        if (chosen.dropsResults() && entry == program.entry()) {
            program.guess("its callers need no more results than it shows");
        }
        return signature(entry, chosen.type(), chosen.names(), chosen.placement(), chosen.tail());
    }

    private SourceSignature signature(
            long entry, CType.Function type, List<String> names, Placement placement, Tail tail) {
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
                        Optional.of(new Callee.Source(type, names, "", reaches))),
                placement,
                tail);
    }
}
