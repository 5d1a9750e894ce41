package dev.footfall.internal.isa;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The AArch64 disassembler of the host's libLLVM, through its C interface. Not thread-safe. */
final class LlvmDisassembler {
  /** The environment variable that names the library. If it is set, no other is tried. */
  static final String VARIABLE = "FOOTFALL_LIBLLVM";

  private static final int TEXT_SIZE = 256;
  private static final long PRINT_IMMEDIATES_IN_HEX = 2;

  /** One takes longer to make than most functions take to list. */
  private static final ThreadLocal<Optional<LlvmDisassembler>> OF_THREAD =
      ThreadLocal.withInitial(() -> Optional.ofNullable(open()));

  private final Library library;
  private final MemorySegment context;
  private final MemorySegment word = Arena.ofAuto().allocate(JAVA_INT);
  private final MemorySegment text = Arena.ofAuto().allocate(TEXT_SIZE);

  private LlvmDisassembler(Library library, MemorySegment context) {
    this.library = library;
    this.context = context;
  }

  /** Null if no libLLVM with the AArch64 target is found. */
  static @Nullable LlvmDisassembler ofThisThread() {
    return OF_THREAD.get().orElse(null);
  }

  private static @Nullable LlvmDisassembler open() {
    Library library = Library.INSTANCE;
    if (library == null) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment none = MemorySegment.NULL;
      MemorySegment triple = arena.allocateFrom("aarch64-linux-gnu");
      MemorySegment cpu = arena.allocateFrom("");
      MemorySegment features = arena.allocateFrom("+all");
      MemorySegment context =
          (MemorySegment) call(library.create, triple, cpu, features, none, 0, none, none);
      if (context.address() == 0) {
        return null;
      }
      call(library.setOptions, context, PRINT_IMMEDIATES_IN_HEX);
      return new LlvmDisassembler(
          library,
          context.reinterpret(Arena.ofAuto(), unreachable -> call(library.dispose, unreachable)));
    }
  }

  /** Null if the word is no instruction. */
  @Nullable String print(int instruction, long address) {
    word.set(JAVA_INT.withOrder(LITTLE_ENDIAN), 0, instruction);
    long length =
        (long)
            call(
                library.disassemble,
                context,
                word,
                word.byteSize(),
                address,
                text,
                text.byteSize());
    return length == 0 ? null : text.getString(0).strip().replace('\t', ' ');
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libLLVM failed", e);
    }
  }

  /** The library's functions. It is loaded on first use, and stays. */
  private record Library(
      MethodHandle create,
      MethodHandle setOptions,
      MethodHandle disassemble,
      MethodHandle dispose) {
    private static final int NEWEST_VERSION = 30;

    /** Older ones lack the feature "+all". */
    private static final int OLDEST_VERSION = 15;

    static final @Nullable Library INSTANCE = find();

    private static @Nullable Library find() {
      for (String name : candidates()) {
        SymbolLookup symbols;
        try {
          symbols = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException notInstalled) {
          continue;
        }
        if (symbols.find("LLVMInitializeAArch64Disassembler").isPresent()) {
          return bind(symbols);
        }
      }
      return null;
    }

    private static List<String> candidates() {
      String chosen = System.getenv(VARIABLE);
      if (chosen != null) {
        return chosen.isEmpty() ? List.of() : List.of(chosen);
      }
      List<String> names = new ArrayList<>();
      for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        names.add("libLLVM.so." + version + ".1");
        names.add("libLLVM-" + version + ".so.1");
        names.add("libLLVM-" + version + ".so");
      }
      return names;
    }

    private static Library bind(SymbolLookup symbols) {
      for (String part : List.of("TargetInfo", "TargetMC", "Disassembler")) {
        call(function(symbols, "LLVMInitializeAArch64" + part, FunctionDescriptor.ofVoid()));
      }
      return new Library(
          function(
              symbols,
              "LLVMCreateDisasmCPUFeatures",
              FunctionDescriptor.of(
                  ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS)),
          function(
              symbols, "LLVMSetDisasmOptions", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG)),
          function(
              symbols,
              "LLVMDisasmInstruction",
              FunctionDescriptor.of(
                  JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG)),
          function(symbols, "LLVMDisasmDispose", FunctionDescriptor.ofVoid(ADDRESS)));
    }

    private static MethodHandle function(
        SymbolLookup symbols, String name, FunctionDescriptor type) {
      return Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), type);
    }
  }
}
