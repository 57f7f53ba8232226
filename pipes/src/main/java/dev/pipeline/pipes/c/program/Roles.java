package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.model.Prototype.RegisterRoles;
import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.machine.CpuState;
import java.util.List;
import java.util.stream.Stream;

/** Fits a lifted function's parameters to what its code does with the registers. */
record Roles(Architecture architecture, RegisterRoles roles) {
    /** A register that is only handed on, and that no caller seems to mean, is most often no parameter of the source. */
    Passage argument(Passage passage) {
        RegisterSet parts = architecture.cpuState().setOf(passage.register().name());
        if (parts.isEmpty()
                || passage.is(Way.VECTOR_COUNT)
                || (passage.is(Way.DIRECT) && isMeant(passage.register().name()))) {
            return narrowed(passage, roles.live());
        }
        return passage.as(passage.register().type()).going(parts.intersects(roles.live()) ? Way.VARIABLE : Way.DROPPED);
    }

    Passage result(Passage passage) {
        return narrowed(passage, roles.results());
    }

    /** The first integer is taken on trust, and so is any register before one that is meant. */
    private boolean isMeant(String register) {
        CallingConvention convention = architecture.convention();
        List<String> fromHere = Stream.of(convention.integers(), convention.vectors())
                .filter(each -> each.contains(register))
                .map(each -> each.subList(each.indexOf(register), each.size()))
                .findFirst()
                .orElse(List.of(register));
        CpuState cpu = architecture.cpuState();
        return (fromHere.equals(convention.integers()) && cpu.setOf(register).intersects(roles.live()))
                || cpu.setOf(fromHere).intersects(roles.meant());
    }

    /** It gets as many bytes as reach up to its highest live part. One that is not used at all shows no width. */
    private Passage narrowed(Passage passage, RegisterSet live) {
        long bytes = architecture.cpuState().partsOf(passage.register().name()).stream()
                .filter(part -> part.set().intersects(live))
                .mapToLong(CpuState.Part::bytes)
                .sum();
        int size = Long.SIZE - Long.numberOfLeadingZeros(bytes);
        if (!passage.is(Way.DIRECT)
                || size == 0
                || Byte.SIZE * size >= passage.register().type().bits()) {
            return passage;
        }
        if (passage.register().isVector()) {
            return passage.as(Basic.F64);
        }
        return size == 1 || passage.declared().equals(Basic.U64)
                ? passage.as(CType.unsigned(Byte.SIZE * size))
                : passage;
    }
}
