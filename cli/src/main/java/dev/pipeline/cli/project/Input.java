package dev.pipeline.cli.project;

import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.graph.Supplied;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.engine.run.Report;
import dev.pipeline.kinds.ModuleKinds;
import java.util.List;
import java.util.Optional;

/** What {@code --input} names: a program with its model, or a module of LLVM IR. */
public sealed interface Input permits Program, IrInput {
    static Input load(UserFile file, Optional<UserFile> model) {
        if (!IrInput.isNamedLikeIr(file)) {
            return Program.load(file, model);
        }
        if (model.isPresent()) {
            throw new BadInput(model.get().name(), "a model describes a program, not LLVM IR", "drop the model");
        }
        return IrInput.load(file);
    }

    /** Without its model, which is read only if a program cannot be loaded without. */
    static Input bare(UserFile file, Optional<UserFile> model) {
        return IrInput.isNamedLikeIr(file)
                ? IrInput.load(file)
                : Program.bare(file, model).with(Optional.empty(), unused -> {});
    }

    /** For a command that reads machine code. */
    static Program programOf(Input input) {
        if (input instanceof Program program) {
            return program;
        }
        throw new BadInput(
                input.files().get(0).name(), "is LLVM IR, and this command reads machine code", "name a program");
    }

    /** The input itself comes first. */
    List<UserFile> files();

    List<Supplied> supplied();

    /** The same, with what the plan's entries add. */
    default List<Supplied> suppliedTo(Plan plan) {
        return supplied();
    }

    /** The plan with the optional reads that this input needs. */
    default Plan completed(Plan plan) {
        return plan;
    }

    List<Report.Finding> warnings();

    /** The input's file name. */
    default String name() {
        return String.valueOf(files().get(0).path().getFileName());
    }

    /** Refuses a plan that starts from the other sort of input. */
    default void checkFits(Plan plan) {
        Kind<?> start = plan.stages().get(0).contract().from();
        String file = files().get(0).name();
        String target = plan.target().contract().to().name();
        if (this instanceof IrInput && !start.equals(ModuleKinds.MODULE)) {
            throw new BadInput(
                    file,
                    "is LLVM IR, but this pipeline makes " + target + " from a program",
                    "pass -f a pipeline that starts with split-module, such as examples/llvm-ir.yml");
        }
        if (this instanceof Program && start.equals(ModuleKinds.MODULE)) {
            throw new BadInput(
                    file,
                    "is a program, but this pipeline makes " + target + " from LLVM IR",
                    "pass --input a .ll or .bc file");
        }
    }
}
