package dev.pipeline.pipes.c.graph;

import dev.pipeline.containers.types.CType;

/** A parameter or a result of a function in the IR: a register by its CSV's name, or a word of the stack. */
public record Register(String name, CType type) {
    public boolean isVector() {
        return type instanceof CType.Vector;
    }
}
