package dev.pipeline.pipes.aarch64.semantics;

import dev.pipeline.pipes.machine.CpuState;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.pipes.machine.Csv.Role;
import dev.pipeline.pipes.machine.Shape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CSVs of AArch64. */
final class Registers {
    /** By their encoding, so the stack pointer is the last. */
    static final List<Csv> GENERAL = IntStream.range(0, 32)
            .mapToObj(i -> i == Operand.Register.STACK_POINTER
                    ? new Csv("sp", Shape.I64, Role.STACK_POINTER, i)
                    : new Csv("x" + i, Shape.I64, Role.GENERAL, i))
            .toList();

    static final List<Csv> VECTORS = IntStream.range(0, 32)
            .mapToObj(i -> new Csv("v" + i, Shape.QWORDS, Role.VECTOR, i))
            .toList();

    /** From the lowest bit of NZCV up. */
    static final List<Csv> FLAGS = IntStream.range(0, 4)
            .mapToObj(i -> new Csv("vczn".charAt(i) + "f", Shape.I1, Role.FLAG, i))
            .toList();

    static final Csv LINK = GENERAL.get(30);

    /** What the last exclusive load found. */
    static final Csv EXCLUSIVE = new Csv("exclusive", Shape.I128, Role.EXTRA, 0);

    static final CpuState CPU_STATE = new CpuState(Stream.of(
                    GENERAL.subList(0, 8),
                    VECTORS.subList(0, 8),
                    GENERAL.subList(8, 32),
                    VECTORS.subList(8, 32),
                    FLAGS,
                    List.of(EXCLUSIVE))
            .flatMap(List::stream)
            .toList());

    private Registers() {}
}
