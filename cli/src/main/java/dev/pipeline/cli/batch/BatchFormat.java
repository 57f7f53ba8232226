package dev.pipeline.cli.batch;

import dev.pipeline.cli.project.IrInput;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.format.ImageFormats;
import dev.pipeline.engine.plan.Plan;
import dev.pipeline.kinds.ModuleKinds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Optional;

/** The files that a batch works on. Its plan decides, so that a tree may hold both sorts. */
enum BatchFormat {
    PROGRAM {
        @Override
        Optional<String> mismatch(UserFile file) throws IOException {

            try (InputStream in = Files.newInputStream(file.path())) {
                return ImageFormats.mismatch(in.readNBytes(ImageFormats.SIGNATURE_BYTES));
            }
        }
    },
    IR {
        @Override
        Optional<String> mismatch(UserFile file) {
            return IrInput.isNamedLikeIr(file) ? Optional.empty() : Optional.of("not a .ll or .bc file");
        }
    };

    static BatchFormat of(Plan plan) {
        return plan.stages().get(0).contract().from().equals(ModuleKinds.MODULE) ? IR : PROGRAM;
    }

    /** Why the file is not of this format, as far as a glance tells. */
    abstract Optional<String> mismatch(UserFile file) throws IOException;
}
