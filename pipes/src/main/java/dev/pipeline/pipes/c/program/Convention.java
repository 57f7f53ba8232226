package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Register;
import java.util.List;

/** How the parameters and the results of a function in the IR cross its calls in C. */
public record Convention(Callee.Routine routine, List<Passage> arguments, List<Passage> results) {
    /** How one of them travels. */
    public enum Way {
        /** As a parameter or the result in C. */
        DIRECT,
        /** In the thread's variable for its register. */
        VARIABLE,
        /** On the CPU's own stack of floating-point numbers. */
        STACKED,
        /** The count of a variadic call's vectors. The callee is always told that all are in use. */
        VECTOR_COUNT,
        /** Where the stack arguments are. The caller copies them to the guest stack. */
        STACK_ADDRESS,
        STACK_SIZE,
        DROPPED
    }

    /** One of them, with its type in C, which may hold only the low bits of the register. */
    public record Passage(Register register, Way way, CType declared) {
        public boolean is(Way other) {
            return way == other;
        }

        /** In the graph, a pointer is a word. */
        public CType carrier() {
            return declared instanceof CType.Pointer ? Basic.U64 : declared;
        }

        Passage going(Way other) {
            return new Passage(register, other, declared);
        }

        Passage as(CType type) {
            return new Passage(register, way, type);
        }
    }

    static List<CType> parametersOf(List<Passage> arguments) {
        return arguments.stream()
                .filter(each -> each.is(Way.DIRECT))
                .map(Passage::declared)
                .toList();
    }

    static CType resultOf(List<Passage> results) {
        return parametersOf(results).stream().findFirst().orElse(Basic.NONE);
    }
}
