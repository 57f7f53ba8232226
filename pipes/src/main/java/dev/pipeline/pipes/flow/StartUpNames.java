package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.image.Image;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.track.DecodedBlock;
import dev.pipeline.pipes.track.Fact;
import dev.pipeline.pipes.track.Tracker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Names the functions that every C program has, by their roles: {@code _start}, {@code main} and the compiler's start-up stubs. */
final class StartUpNames {
    private StartUpNames() {}

    static Map<Long, String> in(Program program, Image image, Map<Long, Body> bodies) {
        Map<Long, String> names = new HashMap<>();
        Body start = bodies.get(image.entry());
        if (start != null && !image.isLibrary()) {
            names.put(start.entry, "_start");
            mainOf(start, program).filter(bodies::containsKey).ifPresent(main -> names.put(main, "main"));
        }
        for (Image.Root root : image.roots()) {
            Body body = bodies.get(root.address());
            if (root.what().matches("the (init|fini) function")) {
                names.putIfAbsent(root.address(), "_" + root.what().split(" ", -1)[1]);
            } else if (body != null
                    && !program.extents.isFramed(body.entry)
                    && image.frames().size() > 2) {
                // GCC's stubs have no unwind entries. One only jumps to its helper, and the other calls its own.
                boolean onlyJumps = body.called.isEmpty() && body.tailCalled.size() == 1 && body.size() < 16;
                if (onlyJumps || (body.called.size() == 1 && body.tailCalled.isEmpty() && body.size() < 80)) {
                    names.putIfAbsent(body.entry, onlyJumps ? "frame_dummy" : "__do_global_dtors_aux");
                    names.putIfAbsent(
                            (onlyJumps ? body.tailCalled : body.called).first(),
                            onlyJumps ? "register_tm_clones" : "deregister_tm_clones");
                }
            }
        }
        return names;
    }

    /** It is the first argument of the call with which the entry point starts the C library, there or in the function that this leads to. */
    private static Optional<Long> mainOf(Body start, Program program) {
        Cfg outline = start.outline.decode(Cfg.CONTAINER);
        Map<Long, DecodedBlock> blocks = DecodedBlock.of(outline, region -> program.memory.decoderAt(region.start()));
        Csv first = program.architecture
                .cpuState()
                .csv(program.architecture.convention().integers().get(0));
        List<Long> found = new ArrayList<>();
        new Tracker(blocks, (instruction, state, block) -> {
                    if (instruction.equals(block.last())
                            && block.exit.edges().get(0).called().isPresent()) {
                        Fact value = state.get(first);
                        found.add(
                                value instanceof Fact.Constant constant
                                        ? constant.number()
                                        : value instanceof Fact.Loaded slot
                                                ? program.linkage.pointerAt(slot.address())
                                                : Instruction.NONE);
                    }
                })
                .run(start.entry, program.architecture);
        return found.stream().filter(program.memory::isCode).findFirst();
    }
}
