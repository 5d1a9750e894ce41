package dev.footfall.internal.probe.plan;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Call;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a binary calls through the dynamic linker, and which of that leaves the stack alone. */
final class Imports {
  private static final String STUB_SUFFIX = "@plt";
  private static final int INTERPRETER_SEGMENT = 3;

  /** The C library's functions that call nothing back, unwind nothing and ignore their caller. */
  private static final Pattern SELF_CONTAINED =
      names(
          "mem(cpy|move|set|cmp|chr|rchr|mem|pcpy)|bcmp|bzero|st[rp]n?cpy|strn?(cat|cmp|casecmp|len|dup)"
              + "|str(r?chr|chrnul|str|c?spn|pbrk|tok|tok_r|sep|coll)|strto(u?ll?|d|f|ld)|ato(i|ll?|f)"
              + "|to(lower|upper)|ctype_(b|tolower|toupper)_loc|v?sn?printf|v?sscanf"
              + "|malloc|calloc|realloc|free|aligned_alloc|posix_memalign|malloc_usable_size"
              + "|(a?(sin|cos|tan)h?|atan2|sincos|exp|exp2|expm1|log|log2|log10|log1p|pow|sqrt|cbrt|hypot"
              + "|fmod|floor|ceil|l?l?round|trunc|ldexp|frexp)[fl]?|rand|rand_r|random|[dl]rand48"
              + "|clock|clock_gettime|gettimeofday|time|getp?pid|gettid|getrusage|getenv|sched_yield"
              + "|mmap(64)?|munmap|pthread_(self|getspecific|(mutex|spin)_(try|un)?lock)"
              + "|errno_location|tls_get_addr|stack_chk_fail|assert_fail|abort|exit");

  /** Those that are the same, but that a cancelled thread is unwound from. */
  private static final Pattern CANCELLABLE =
      names(
          "u?sleep|(clock_)?nanosleep|p?(read|write)v?(64)?|open(at)?(64)?|close|f(data)?sync"
              + "|p?poll|p?select|epoll_p?wait|(send|recv)(to|from|msg)?|accept4?|connect|wait(pid)?"
              + "|pthread_(cond_(timed)?wait|join)|sem_(timed)?wait"
              + "|v?[fd]?printf|f?puts|f?putc|putchar|f?getc|fgets|fread|fwrite|fflush|perror");

  private final ProbedCode code;
  private final Set<String> imported = new HashSet<>();
  private final Map<String, Long> exported = new HashMap<>();
  private final boolean mayCancelThreads;

  Imports(ProbedCode code) {
    this.code = code;
    ElfFile elf = code.binary.elf();
    SymbolTable symbols = elf.dynamicSymbols();
    for (int i = 0; i < symbols.count(); i++) {
      if (!symbols.isDefined(i)) {
        imported.add(symbols.name(i));
      } else if (symbols.type(i) == SymbolTable.FUNCTION) {
        // Of several versions, none is known to be the one that is called.
        exported.merge(symbols.name(i), symbols.value(i), (_, _) -> 0L);
      }
    }
    boolean isProgram =
        elf.segments().stream().anyMatch(segment -> segment.type() == INTERPRETER_SEGMENT);
    mayCancelThreads = !isProgram || imported.contains("pthread_cancel");
  }

  /** The name by which a call goes through the dynamic linker, or null if it does not. */
  @Nullable String nameOf(Call call) {
    if (call.kind() == Call.Kind.THROUGH_SLOT) {
      return code.space.importAt(call.target());
    }
    Function stub = call.kind() == Call.Kind.DIRECT ? code.space.functionAt(call.target()) : null;
    return stub != null && stub.name().endsWith(STUB_SUFFIX)
        ? stub.name().substring(0, stub.name().length() - STUB_SUFFIX.length())
        : null;
  }

  /** The address of the binary's own function of that name, or 0. */
  long ownDefinition(String name) {
    return exported.getOrDefault(name, 0L);
  }

  boolean leavesStackAlone(String name) {
    return imported.contains(name)
        && (SELF_CONTAINED.matcher(name).matches()
            || (!mayCancelThreads && CANCELLABLE.matcher(name).matches()));
  }

  /** If so, a signal's handler could do it in the middle of any function. */
  boolean switchesStacks() {
    return imported.contains("swapcontext") || imported.contains("setcontext");
  }

  /** With the spellings that the library's headers substitute. */
  private static Pattern names(String alternatives) {
    return Pattern.compile("_{0,2}(isoc\\d\\d_)?(" + alternatives + ")(_chk)?");
  }
}
