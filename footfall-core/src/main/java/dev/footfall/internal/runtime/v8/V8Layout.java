package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;
import java.util.Map;

/**
 * Where one build of V8 keeps things. Most of it comes from the build's {@code v8dbg_} symbols. The
 * offsets that no symbol gives are written here, or beside their only use, and whatever is read
 * through them is checked by its type.
 */
final class V8Layout {
  /** The keys of the version's two numbers among the constants. */
  static final String MAJOR = "major";

  static final String MINOR = "minor";

  /** The version in node 20, as major * 100 + minor. */
  private static final int OLDEST = 1103;

  private static final int LARGEST_HEADER = 256;

  private final Map<String, Integer> constants;

  // Offsets from the frame pointer
  final int markerSlot;
  final int functionSlot;
  final int bytecodeSlot;
  final int bytecodeOffsetSlot;

  /** From node 22 on. Before that the slot holds a local variable, which fails its check. */
  final int feedbackSlot;

  // What the marker slot holds
  final long wasmMarker;
  final long wasmSegmentMarker;

  // Where a bytecode's handler has its place
  final int bytecodeRegister;
  final int bytecodeOffsetRegister;

  // Instance types
  final int firstNonString;
  final int oddballType;
  final int sharedType;
  final int scopeInfoType;
  final int scriptType;
  final int debugInfoType;
  final int bytecodeType;
  final int interpreterDataType;
  final int codeType;
  final int regExpType;
  final int regExpDataType;
  private final int firstUncompiledType;
  private final int lastUncompiledType;

  // Fields
  final int mapType;
  final int functionShared;
  final int sharedName;
  final int sharedScript;
  final int scriptSource;
  final int scriptName;
  final int scriptLineEnds;
  final int bytecodeStart;
  final int bytecodePositions;
  final int codeData;
  final int codePositions;
  final int codeStream;
  final int codeStart;
  final int codeFlags;
  final int codeSize;
  final int regExpSource;
  final int regExpDataSource;

  /** The index of a scope's first part of varying size. */
  final int scopeFirstVariable;

  // Kinds of code
  final int kindMask;
  final int baselineKind;
  final int regExpKind;

  // Indexes in deoptimization data
  final int literalsIndex;
  final int sharedIndex;
  final int inliningsIndex;
  final int firstExitIndex;

  /** Whether a position table has two flags below each code offset, and not one in its sign. */
  final boolean hasPositionFlags;

  /**
   * Fails with the reason if this is no layout that can be read.
   *
   * @param constants by their symbols' names, without the prefix, and for a field without its type
   */
  V8Layout(Map<String, Integer> constants) {
    this.constants = constants;
    int major = get(MAJOR);
    if (major * 100 + get(MINOR) < OLDEST) {
      throw new FootfallException("it is older than node 20");
    } else if (get("TaggedSize") != Long.BYTES) {
      throw new FootfallException("its V8 compresses pointers");
    }
    markerSlot = get("off_fp_context_or_frame_type");
    functionSlot = get("off_fp_function");
    bytecodeSlot = get("off_fp_bytecode_array");
    bytecodeOffsetSlot = get("off_fp_bytecode_offset");
    feedbackSlot = bytecodeOffsetSlot - Long.BYTES;
    int wasm = get("frametype_WasmFrame", -1);
    wasmMarker = wasm * 2L;
    wasmSegmentMarker = get("frametype_WasmSegmentStartFrame", wasm) * 2L;
    bytecodeRegister = get("InterpreterBytecodeArrayRegister", -1);
    bytecodeOffsetRegister = get("InterpreterBytecodeOffsetRegister", -1);

    firstNonString = get("FirstNonstringType");
    oddballType = get("type_Oddball");
    sharedType = get("type_SharedFunctionInfo");
    scopeInfoType = get("type_ScopeInfo");
    scriptType = get("type_Script");
    debugInfoType = get("type_DebugInfo");
    bytecodeType = get("type_BytecodeArray");
    interpreterDataType = get("type_InterpreterData");
    codeType = get("type_Code");
    regExpType = get("type_JSRegExp");
    regExpDataType = get("type_IrRegExpData", Integer.MAX_VALUE);
    firstUncompiledType = get("type_UncompiledDataWithPreparseData");
    lastUncompiledType = get("type_UncompiledDataWithoutPreparseDataWithJob");

    mapType = get("class_Map__instance_type");
    functionShared = get("class_JSFunction__shared");
    sharedName = get("class_SharedFunctionInfo__name_or_scope_info");
    sharedScript = sharedName + 2 * Long.BYTES;
    scriptSource = get("class_Script__source");
    scriptName = get("class_Script__name");
    scriptLineEnds = get("class_Script__line_ends");
    bytecodeStart = get("class_BytecodeArray__data");
    bytecodePositions = get("class_BytecodeArray__wrapper", 24) + Long.BYTES;
    codeData = get("class_Code__deoptimization_data", 8);
    codePositions = codeData + Long.BYTES;
    codeStream = get("class_Code__instruction_stream", 32);
    codeStart = get("class_Code__instruction_start", 40);
    codeFlags = get("class_Code__flags", 48);
    codeSize = get("class_Code__instruction_size", 56);
    regExpSource = get("class_JSRegExp__source");
    regExpDataSource = get("class_RegExpData__source", 0);
    scopeFirstVariable = get("scopeinfo_idx_first_vars");

    kindMask = get("CodeKindFieldMask");
    baselineKind = get("CodeKindBaseline");
    regExpKind = major < 14 ? 3 : get("CodeKindInterpretedFunction") - 6;

    literalsIndex = get("DeoptimizationDataLiteralArrayIndex");
    inliningsIndex = get("DeoptimizationDataInliningPositionsIndex");
    // The symbol of this index has had three names.
    sharedIndex = inliningsIndex - 1;
    firstExitIndex = inliningsIndex + 1;
    hasPositionFlags = major >= 14;

    // These are read from copies of an object's start, which must hold them.
    requireWordsBelow(LARGEST_HEADER, mapType, sharedName, scriptLineEnds, bytecodeStart, codeSize);
    requireWordsBelow(
        codeSize + Integer.BYTES, codeData, codePositions, codeStream, codeStart, codeFlags);
    requireWordsBelow(bytecodeStart, bytecodePositions);
    requireWordsBelow(scriptLineEnds, scriptSource, scriptName);
    requireWordsBelow(LARGEST_HEADER, (scopeFirstVariable - 2) * Long.BYTES);
  }

  private static void requireWordsBelow(int end, int... offsets) {
    for (int offset : offsets) {
      if (offset < Long.BYTES || offset > end - Long.BYTES) {
        throw new FootfallException("its V8 has an unknown layout, with a field at " + offset);
      }
    }
  }

  /** Whether code of this kind is Maglev's or TurboFan's. */
  boolean isOptimized(int kind) {
    return kind == baselineKind + 1 || kind == baselineKind + 2;
  }

  boolean isUncompiled(int type) {
    return type >= firstUncompiledType && type <= lastUncompiledType;
  }

  private int get(String name) {
    Integer value = constants.get(name);
    if (value == null) {
      throw new FootfallException("its V8 has an unknown layout, with no v8dbg_" + name);
    }
    return value;
  }

  private int get(String name, int otherwise) {
    return constants.getOrDefault(name, otherwise);
  }
}
