package dev.pipeline.kinds;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.elf.DebugInfo;
import dev.pipeline.containers.format.ImageFormats;
import dev.pipeline.containers.graph.ScopeGraph;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.matching.Fingerprints;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.model.StackLayout;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.containers.object.Patch;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.containers.types.Types;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.KindProvider;
import dev.pipeline.engine.Rank;
import dev.pipeline.kinds.ir.Invariants;
import java.util.List;
import java.util.function.Consumer;

/** The built-in kinds. */
public final class Kinds implements KindProvider {
    public static final Kind<Image> BINARY = DefinedKind.supplied("Binary", "the program", ImageFormats.CONTAINER);

    public static final Kind<UserModel> USER_MODEL =
            DefinedKind.supplied("UserModel", "what the model file says", UserModel.CONTAINER);

    public static final Kind<DebugInfo> DEBUG_INFO =
            DefinedKind.supplied("DebugInfo", "the files that hold the program's DWARF", DebugInfo.CONTAINER);

    public static final Kind<Fingerprints> BASELINE =
            DefinedKind.supplied("Baseline", "the fingerprints of an older build", Fingerprints.CONTAINER);

    public static final Kind<Model> MODEL = DefinedKind.of(
                    "Model", "the program's layout, imports and functions", Rank.WHOLE, Model.CONTAINER)
            .verifiedBy(FlowInvariants::model)
            .exportedBy(kind -> PlainExporter.ofTexts("txt", FlowText::model));

    public static final Kind<Cfg> CFG = DefinedKind.of(
                    "CFG", "a function's blocks and typed edges", Rank.FUNCTION, Cfg.CONTAINER)
            .verifiedBy(FlowInvariants::cfg)
            .exportedBy(kind -> PlainExporter.ofTexts("txt", FlowText::cfg));

    public static final Kind<Prototype> PROTOTYPE = DefinedKind.of(
                    "Prototype", "a function's argument and result registers", Rank.FUNCTION, Prototype.CONTAINER)
            .verifiedBy(Prototypes::verify)
            .exportedBy(Prototypes::exporter);

    public static final Kind<CrossReferences> REFERENCES = DefinedKind.of(
                    "References",
                    "what refers to each function, variable and import",
                    Rank.WHOLE,
                    CrossReferences.CONTAINER)
            .exportedBy(kind -> PlainExporter.ofTexts("txt", ReferenceText::references));

    public static final Kind<Strings> STRINGS = DefinedKind.of(
                    "Strings", "the program's texts, with their users", Rank.WHOLE, Strings.CONTAINER)
            .exportedBy(kind -> PlainExporter.ofTexts("txt", ReferenceText::strings));

    public static final Kind<Fingerprints> FINGERPRINTS = DefinedKind.of(
            "Fingerprints", "what each function looks like without its addresses", Rank.WHOLE, Fingerprints.CONTAINER);

    public static final Kind<Matches> MATCHES = DefinedKind.of(
            "Matches", "the function that each of an older build's has become", Rank.WHOLE, Matches.CONTAINER);

    public static final Kind<Ir> ROOT =
            ir("Root", "IR that runs on the program counter, in regions", Rank.REGION, Invariants::root);

    public static final Kind<Ir> ISOLATED =
            ir("Isolated", "IR functions whose registers travel through CSVs", Rank.FUNCTION, Invariants::isolated);

    public static final Kind<Ir> ABI_ENFORCED =
            ir("ABIEnforced", "IR functions with parameters and results", Rank.FUNCTION, Invariants::abiEnforced);

    public static final Kind<Ir> CSVS_PROMOTED = ir(
            "CSVsPromoted",
            "IR functions that touch no CSV but the stack pointer",
            Rank.FUNCTION,
            Invariants::csvsPromoted);

    public static final Kind<Ir> STACK_POINTER_PROMOTED = ir(
            "StackPointerPromoted",
            "IR functions that take the stack pointer as a parameter",
            Rank.FUNCTION,
            Invariants::stackPointerPromoted);

    public static final Kind<StackLayout> STACK_LAYOUT = DefinedKind.of(
                    "StackLayout", "a function's frame size and stack arguments", Rank.FUNCTION, StackLayout.CONTAINER)
            .verifiedBy(StackLayouts::verify)
            .exportedBy(StackLayouts::exporter);

    public static final Kind<Ir> STACK_ACCESSES_SEGREGATED = ir(
            "StackAccessesSegregated",
            "IR functions whose stack is variables and parameters",
            Rank.FUNCTION,
            Invariants::stackAccessesSegregated);

    public static final Kind<Ir> SINGLE_EXIT = ir(
            "SingleExit", "IR functions whose ScopeGraph has one exit", Rank.FUNCTION, ScopeGraphs::requireSingleExit);

    public static final Kind<ScopeGraph> SCOPE_GRAPH = DefinedKind.of(
                    "ScopeGraph",
                    "a function's blocks, with gotos and scope closers",
                    Rank.FUNCTION,
                    ScopeGraph.CONTAINER)
            .exportedBy(kind -> new PlainExporter("txt", List.of("txt", "dot"), ScopeGraphs::write));

    public static final Kind<Types> TYPES = DefinedKind.of(
                    "Types", "the structs, arrays and pointers that a function uses", Rank.FUNCTION, Types.CONTAINER)
            .verifiedBy(TypeText::verify)
            .exportedBy(kind -> new PlainExporter("txt", List.of("txt"), TypeText::write));

    public static final Kind<CFunction> DECOMPILED_C = DefinedKind.of(
                    "DecompiledC", "a function as structured C", Rank.FUNCTION, CFunction.CONTAINER)
            .exportedBy(kind -> new CExporter(kind, Flavor.EXACT));

    public static final Kind<CFunction> READABLE_C = DefinedKind.of(
                    "ReadableC",
                    "a function as the C that its author might have written",
                    Rank.FUNCTION,
                    CFunction.CONTAINER)
            .exportedBy(kind -> new CExporter(kind, Flavor.READABLE));

    public static final Kind<ObjectCode> OBJECT = DefinedKind.of(
                    "Object", "a function's recompiled code", Rank.FUNCTION, ObjectCode.CONTAINER)
            .exportedBy(kind -> new PlainExporter("o", List.of("a"), ObjectFiles::write));
    public static final Kind<Patch> PATCH =
            DefinedKind.of("Patch", "the user's C for a function, compiled", Rank.FUNCTION, Patch.CONTAINER);

    public static final Kind<Image> EXECUTABLE = DefinedKind.of(
                    "Executable", "the recompiled program", Rank.WHOLE, ImageFormats.CONTAINER)
            .exportedBy(kind -> new ProgramExporter());

    private static Kind<Ir> ir(String name, String description, Rank rank, Consumer<IrModule> invariant) {
        return DefinedKind.of(name, description, rank, Ir.CONTAINER)
                .verifiedBy(ir -> ir.inspect(invariant))
                .exportedBy(IrExporter::new);
    }

    @Override
    public List<Kind<?>> kinds() {
        return List.of(
                BINARY,
                USER_MODEL,
                DEBUG_INFO,
                BASELINE,
                MODEL,
                CFG,
                PROTOTYPE,
                REFERENCES,
                STRINGS,
                FINGERPRINTS,
                MATCHES,
                ROOT,
                ISOLATED,
                ABI_ENFORCED,
                CSVS_PROMOTED,
                STACK_POINTER_PROMOTED,
                STACK_LAYOUT,
                STACK_ACCESSES_SEGREGATED,
                SINGLE_EXIT,
                SCOPE_GRAPH,
                TYPES,
                DECOMPILED_C,
                READABLE_C,
                OBJECT,
                PATCH,
                EXECUTABLE);
    }
}
