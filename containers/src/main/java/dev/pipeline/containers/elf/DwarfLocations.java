package dev.pipeline.containers.elf;

import dev.pipeline.containers.elf.Dwarf.Entry;
import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.types.Located.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads where a local variable is kept. Of DWARF's expressions it knows those that name one register or one place on the stack. */
final class DwarfLocations {
    private static final int LOCATION = 0x02;
    private static final int FRAME_BASE = 0x40;

    private static final int FIRST_REGISTER = 0x50;
    private static final int FIRST_BASE = 0x70;
    private static final int ANY_REGISTER = 0x90;
    static final int FRAME_OFFSET = 0x91;
    private static final int CANONICAL_FRAME = 0x9c;

    private static final int X86_64 = 62;
    private static final List<String> X86_REGISTERS = List.of("rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp");
    private static final int X86_VECTORS = 17;
    private static final int AARCH64_STACK_POINTER = 31;
    private static final int AARCH64_VECTORS = 64;

    private final int machine;

    /** The register that the function's offsets count from. */
    private final Optional<String> base;

    DwarfLocations(int machine, Entry function) {
        this.machine = machine;
        base = function.expression(FRAME_BASE)
                .filter(code -> code.remaining() == 1)
                .map(Cursor::u8)
                .map(operation -> operation == CANONICAL_FRAME ? "" : register(operation - FIRST_REGISTER));
    }

    boolean countsFromStackPointer() {
        return base.equals(Optional.of(machine == X86_64 ? "rsp" : "sp"));
    }

    /** Where the base is from the stack pointer on entry. Only on x86-64 has the frame pointer a fixed place. */
    Optional<Long> baseFromEntry() {
        return base.map((machine == X86_64 ? Map.of("", 8L, "rbp", -8L) : Map.of("", 0L))::get);
    }

    List<Home> of(Entry variable) {
        List<Home> homes = new ArrayList<>();
        variable.expression(LOCATION)
                .flatMap(code -> home(new Range(Home.ALWAYS, Long.MAX_VALUE), code))
                .filter(home -> home.offset().isPresent())
                .ifPresent(homes::add);
        variable.forEachLocation(LOCATION, (during, code) -> home(during, code).ifPresent(homes::add));
        return homes;
    }

    private Optional<Home> home(Range during, Cursor code) {
        int operation = code.remaining() == 0 ? 0 : code.u8();
        Optional<Home> home = Optional.empty();
        if (operation == FRAME_OFFSET) {
            Optional<Long> offset = Optional.of(code.sleb());
            home = base.map(register -> new Home(during.start(), during.end(), register, offset));
        } else if (operation == ANY_REGISTER) {
            home = Optional.of(new Home(during.start(), during.end(), register(code.uleb()), Optional.empty()));
        } else if (operation >= FIRST_BASE && operation < ANY_REGISTER) {
            home = Optional.of(
                    new Home(during.start(), during.end(), register(operation - FIRST_BASE), Optional.of(code.sleb())));
        } else if (operation >= FIRST_REGISTER && operation < FIRST_BASE) {
            home = Optional.of(
                    new Home(during.start(), during.end(), register(operation - FIRST_REGISTER), Optional.empty()));
        }
        return home.filter(unused -> code.remaining() == 0);
    }

    /** A number that stands for no register gives a name that the machine does not have. */
    private String register(long number) {
        if (machine == X86_64) {
            return number >= 0 && number < X86_REGISTERS.size()
                    ? X86_REGISTERS.get((int) number)
                    : number < X86_VECTORS ? "r" + number : "xmm" + (number - X86_VECTORS);
        }
        return number == AARCH64_STACK_POINTER
                ? "sp"
                : number < AARCH64_VECTORS ? "x" + number : "v" + (number - AARCH64_VECTORS);
    }
}
