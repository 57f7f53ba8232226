package dev.pipeline.kinds.ir;

import dev.pipeline.containers.llvm.IrBlock;
import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrFunction;
import dev.pipeline.containers.llvm.IrGlobal;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Layout;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.engine.TargetFailure;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The marks by which lifted IR describes itself. docs/ir.md explains them. */
public final class LiftedIr {
    /** On a lifted function or region: the address of the function's entry. */
    public static final String ENTRY = "pipeline.entry";
    /** On the one CSV that is the stack pointer. */
    public static final String STACK_POINTER = "pipeline.stack_pointer";
    /** On the store with which a call pushes its return address. */
    public static final String RETURN_ADDRESS = "pipeline.return_address";

    /** An attribute of a function that has a table of exception handlers, even one that only ends the program. */
    public static final String HAS_HANDLERS = "pipeline.handlers";

    /** An attribute: how far the stack pointer sinks below its entry value, if its height is constant everywhere. */
    public static final String STACK_DEPTH = "pipeline.stack_depth";

    private static final String BLOCK_PREFIX = "bb.";
    private static final Pattern BLOCK_NAME = Pattern.compile(Pattern.quote(BLOCK_PREFIX) + "(\\p{XDigit}{1,15})");

    private LiftedIr() {}

    public static String nameOfBlock(long start) {
        return BLOCK_PREFIX + Addresses.digits(start);
    }

    /** The address of the machine code that a block starts with, if it still has the name that lifting gave it. */
    public static Optional<Long> startOf(IrBlock block) {
        Matcher name = BLOCK_NAME.matcher(block.name());
        return name.matches() ? Optional.of(Addresses.parseDigits(name.group(1))) : Optional.empty();
    }

    public static boolean isLifted(IrFunction function) {
        return function.hasMetadata(ENTRY);
    }

    /** Whether a function is lifted, an import or the dispatcher: one that is called as the program's own calls are. */
    public static boolean followsGuestConvention(IrFunction function) {
        String symbol = function.name();
        return symbol.equals(Symbols.DISPATCHER)
                || Symbols.entryOf(symbol).isPresent()
                || Symbols.importOf(symbol).isPresent();
    }

    /** The one lifted function or region of a target's module. */
    public static IrFunction liftedFunctionOf(IrModule module) {
        List<IrFunction> lifted = module.functions().stream()
                .filter(function -> !function.isDeclaration() && isLifted(function))
                .toList();
        if (lifted.size() != 1) {
            throw new TargetFailure("the module must define one lifted function, and has " + lifted.size());
        }
        return lifted.get(0);
    }

    /** By name. */
    public static List<IrGlobal> csvsOf(IrModule module) {
        SortedMap<String, IrGlobal> csvs = new TreeMap<>();
        for (IrGlobal global : module.globals()) {
            String name = global.name();
            if (name.startsWith(Symbols.CSV_PREFIX)) {
                csvs.put(name, global);
            }
        }
        return List.copyOf(csvs.values());
    }

    public static String registerOf(IrGlobal csv) {
        return csv.name().substring(Symbols.CSV_PREFIX.length());
    }

    public static boolean isStackPointer(IrGlobal csv) {
        return csv.hasMetadata(STACK_POINTER);
    }

    /** A pointer to what lies at one of the program's own addresses when it runs. */
    public static IrValue pointerTo(IrBuilder builder, IrModule module, Layout layout, long address) {
        IrValue number = module.context().i64(address);
        return layout.positionIndependent() ? builder.offset(image(module), number) : builder.toPointer(number);
    }

    /** The address that {@code objdump} prints for an address of the running program. */
    public static IrValue withoutBase(IrBuilder builder, IrModule module, Layout layout, IrValue address) {
        return layout.positionIndependent() ? builder.sub(address, builder.toAddress(image(module))) : address;
    }

    private static IrGlobal image(IrModule module) {
        return module.global(Symbols.IMAGE).orElseGet(() -> {
            IrGlobal image =
                    module.newGlobal(Symbols.IMAGE, module.context().integer(8).arrayOf(0));
            image.hide();
            image.setAlignment(4096);
            return image;
        });
    }
}
