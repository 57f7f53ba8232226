package dev.pipeline.pipes.compile;

import dev.pipeline.containers.llvm.IrBuilder;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrType;
import dev.pipeline.containers.llvm.IrValue;
import dev.pipeline.kinds.ir.RegisterSignature;
import dev.pipeline.kinds.ir.RegisterSignature.Register;
import dev.pipeline.pipes.arch.CallingConvention;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a prototype is passed in compiled code. Every function takes and gives the maximal prototype's registers, used or
 * not. So each travels in the CPU register that a library expects it in, and nearly all functions have one type, which
 * lets any of them jump to any other. What is not used costs nothing. Any other register travels through its CSV.
 *
 * @param opaque the parameters that follow the registers
 * @param returns with the results on a register stack, which has no CSVs
 */
record NativeSignature(List<Register> arguments, List<IrType> opaque, List<Register> returns) {
    static NativeSignature of(
            RegisterSignature own, List<IrType> opaque, RegisterSignature maximal, CallingConvention convention) {
        Stream<Register> stacked = own.returns().stream()
                .filter(register -> convention.stackedResults().contains(register.name()));
        return new NativeSignature(
                maximal.arguments(),
                opaque,
                Stream.concat(maximal.returns().stream(), stacked).toList());
    }

    static IrValue convert(IrBuilder builder, IrValue value, IrType type) {
        if (type.isPointer()) {
            return builder.toPointer(value);
        }
        return value.type().isPointer() ? builder.toAddress(value) : value;
    }

    /** C has no register for the count of vectors, so that is passed as the {@code nest} pointer. */
    IrType functionType(int nested, IrContext context) {
        List<IrType> parameters =
                new ArrayList<>(arguments.stream().map(Register::type).toList());
        if (nested >= 0) {
            parameters.set(nested, context.pointer());
        }
        parameters.addAll(opaque);
        return context.struct(returns.stream().map(Register::type).toList()).function(parameters);
    }
}
