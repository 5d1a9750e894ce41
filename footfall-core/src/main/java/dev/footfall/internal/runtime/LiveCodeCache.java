package dev.footfall.internal.runtime;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.code.FunctionInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The generated code of a running process, which is neither stopped nor changed. */
public interface LiveCodeCache extends AutoCloseable {
  /** What it holds now; of entries with one name, the preferred first. */
  List<? extends Entry> entries();

  @Override
  void close();

  /** A piece of code. It can be read until the cache is closed. */
  interface Entry extends CodeObject {
    Mapping mapping();

    List<Extent> functions();

    /** Null for code that is not compiled from the program, such as a stub. */
    @Nullable CompiledMethod method();

    /** The name of the method that a word in this code stands for, if it is a method's handle. */
    @Nullable String methodNamedBy(long handle);
  }

  /**
   * One compiled version of a method.
   *
   * @param descriptor what follows its name to tell it from its overloads
   * @param whyOthersAreAbsent for a user who asks for a method that the cache does not have
   */
  record CompiledMethod(
      FunctionInfo.Compiled version, String descriptor, String whyOthersAreAbsent) {}
}
