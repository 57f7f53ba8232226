package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMIntEQ;
import static org.bytedeco.llvm.global.LLVM.LLVMIntNE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSGE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSGT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSLE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSLT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntUGE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntUGT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntULE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntULT;
import static org.bytedeco.llvm.global.LLVM.LLVMRealOEQ;
import static org.bytedeco.llvm.global.LLVM.LLVMRealOGE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealOGT;
import static org.bytedeco.llvm.global.LLVM.LLVMRealOLE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealOLT;
import static org.bytedeco.llvm.global.LLVM.LLVMRealONE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealORD;
import static org.bytedeco.llvm.global.LLVM.LLVMRealPredicateFalse;
import static org.bytedeco.llvm.global.LLVM.LLVMRealPredicateTrue;
import static org.bytedeco.llvm.global.LLVM.LLVMRealUEQ;
import static org.bytedeco.llvm.global.LLVM.LLVMRealUGE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealUGT;
import static org.bytedeco.llvm.global.LLVM.LLVMRealULE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealULT;
import static org.bytedeco.llvm.global.LLVM.LLVMRealUNE;
import static org.bytedeco.llvm.global.LLVM.LLVMRealUNO;

import java.util.stream.Stream;

/** The predicate of an {@code icmp} or, from {@link #OEQ} on, of an {@code fcmp}. */
public enum Comparison {
    EQ(LLVMIntEQ),
    NE(LLVMIntNE),
    UGT(LLVMIntUGT),
    UGE(LLVMIntUGE),
    ULT(LLVMIntULT),
    ULE(LLVMIntULE),
    SGT(LLVMIntSGT),
    SGE(LLVMIntSGE),
    SLT(LLVMIntSLT),
    SLE(LLVMIntSLE),
    OEQ(LLVMRealOEQ),
    OGT(LLVMRealOGT),
    OGE(LLVMRealOGE),
    OLT(LLVMRealOLT),
    OLE(LLVMRealOLE),
    ONE(LLVMRealONE),
    ORDERED(LLVMRealORD),
    UNORDERED(LLVMRealUNO),
    UNORDERED_OR_EQ(LLVMRealUEQ),
    UNORDERED_OR_GT(LLVMRealUGT),
    UNORDERED_OR_GE(LLVMRealUGE),
    UNORDERED_OR_LT(LLVMRealULT),
    UNORDERED_OR_LE(LLVMRealULE),
    UNORDERED_OR_NE(LLVMRealUNE),
    NEVER(LLVMRealPredicateFalse),
    ALWAYS(LLVMRealPredicateTrue);

    final int code;

    Comparison(int code) {
        this.code = code;
    }

    static Comparison of(int code) {
        return Stream.of(values()).filter(each -> each.code == code).findFirst().orElseThrow();
    }

    /** LLVM's number for the predicate. */
    public int number() {
        return code;
    }

    /** The predicate that holds exactly when this one does not. */
    public Comparison negated() {
        return switch (this) {
            case NEVER -> ALWAYS;
            case ALWAYS -> NEVER;
            case EQ -> NE;
            case NE -> EQ;
            case UGT -> ULE;
            case ULE -> UGT;
            case UGE -> ULT;
            case ULT -> UGE;
            case SGT -> SLE;
            case SLE -> SGT;
            case SGE -> SLT;
            case SLT -> SGE;
            case OEQ -> UNORDERED_OR_NE;
            case UNORDERED_OR_NE -> OEQ;
            case OGT -> UNORDERED_OR_LE;
            case UNORDERED_OR_LE -> OGT;
            case OGE -> UNORDERED_OR_LT;
            case UNORDERED_OR_LT -> OGE;
            case OLT -> UNORDERED_OR_GE;
            case UNORDERED_OR_GE -> OLT;
            case OLE -> UNORDERED_OR_GT;
            case UNORDERED_OR_GT -> OLE;
            case ONE -> UNORDERED_OR_EQ;
            case UNORDERED_OR_EQ -> ONE;
            case ORDERED -> UNORDERED;
            case UNORDERED -> ORDERED;
        };
    }

    /** The predicate that holds of the same operands in the other order. */
    public Comparison mirrored() {
        return valueOf(
                name().endsWith("GT") || name().endsWith("GE")
                        ? name().replace('G', 'L')
                        : name().replace("LT", "GT").replace("LE", "GE"));
    }

    boolean isInteger() {
        return code >= LLVMIntEQ;
    }
}
