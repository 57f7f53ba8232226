package dev.pipeline.containers.types;

import java.util.List;

/** The types that most values have. */
public final class Basic {
    public static final CType NONE = new CType.None();
    public static final CType.Int BOOL = new CType.Int(1, false);
    public static final CType.Int CHAR = new CType.Int(8, true);
    public static final CType.Int U8 = new CType.Int(8, false);
    public static final CType.Int U16 = new CType.Int(16, false);
    public static final CType.Int U32 = new CType.Int(32, false);
    public static final CType.Int I32 = new CType.Int(32, true);
    public static final CType.Int U64 = new CType.Int(64, false);
    public static final CType.Int I64 = new CType.Int(64, true);
    public static final CType.Real F32 = new CType.Real(32);
    public static final CType.Real F64 = new CType.Real(64);
    public static final CType.Pointer ADDRESS = new CType.Pointer(NONE);
    public static final CType.Pointer STRING = new CType.Pointer(CHAR);

    /** A function of which nothing is known. */
    public static final CType.Function CODE = new CType.Function(I64, List.of(), true);

    /** {@code va_list}. */
    public static final CType.Array VARIABLE_ARGUMENTS = new CType.Array(new CType.Tagged("__va_list_tag"), 1);

    private Basic() {}
}
