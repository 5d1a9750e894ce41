package dev.footfall.internal.facade;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.linux.Signal;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets Ctrl-C, SIGTERM and SIGHUP end a recording instead of footfall, and sees to it that a
 * command gets each such signal exactly once.
 */
final class Interrupts implements AutoCloseable {
  /** A command that ends on the signal is recorded to its end, if that comes as soon as this. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final long WITNESS_MILLIS = 200;

  private final List<Runnable> undo = new ArrayList<>();
  private @Nullable Recorder recorder;
  private @Nullable Signal early;
  private volatile boolean happened;

  /**
   * A signal may be sent to us alone or, as a terminal does it, to our process group, which the
   * command is in too. Java does not tell which, but this process dies only in the second case.
   */
  private @Nullable Process witness;

  /** Takes the signals over. One that comes before {@link #direct} waits for it. */
  Interrupts() {
    Signal.INT.stopIgnoring();
    for (Signal signal : List.of(Signal.INT, Signal.TERM, Signal.HUP)) {
      undo.add(handle(signal, () -> received(signal)));
    }
  }

  synchronized void direct(Recorder started) {
    recorder = started;
    if (started.target() instanceof Child) {
      // Ctrl-\ is meant for the command, and would have our JVM list its threads.
      undo.add(Signal.QUIT.ignore());
    }
    if (early != null) {
      received(early);
    }
    if (started.target() instanceof Child) {
      // On another thread, since the rings are already filling.
      Thread.ofPlatform().daemon().start(this::summonWitness);
    }
  }

  /** Whether the user asked for the end. */
  boolean happened() {
    return happened;
  }

  private synchronized void summonWitness() {
    if (recorder != null && witness == null) {
      witness = startWitness();
    }
  }

  private synchronized void received(Signal signal) {
    happened = true;
    if (recorder == null) {
      early = signal;
    } else if (recorder.target() instanceof Child child) {
      recorder.stopAfter(GRACE);
      if (!reachedGroup(signal)) {
        child.signal(signal);
      }
    } else {
      recorder.stopAfter(Duration.ZERO);
    }
  }

  private boolean reachedGroup(Signal signal) {
    try {
      if (witness == null || !witness.waitFor(WITNESS_MILLIS, TimeUnit.MILLISECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    boolean killedByIt = witness.exitValue() == signal.exitStatus();
    witness = startWitness();
    return killedByIt;
  }

  /** It reads a pipe of ours, and so ends when we do. Without it every signal is passed on. */
  private static @Nullable Process startWitness() {
    try {
      return new ProcessBuilder("cat").start();
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public synchronized void close() {
    undo.forEach(Runnable::run);
    recorder = null;
    if (witness != null) {
      witness.destroy();
    }
  }

  /** Returns what undoes it. javac warns of any mention of sun.misc, hence the reflection. */
  private static Runnable handle(Signal signal, Runnable action) {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Method install = signalType.getMethod("handle", signalType, handlerType);
      Object which = signalType.getConstructor(String.class).newInstance(signal.name());
      Object handler =
          Proxy.newProxyInstance(
              Interrupts.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (_, _, _) -> {
                action.run();
                return null;
              });
      Object previous = install.invoke(null, which, handler);
      return () -> {
        try {
          install.invoke(null, which, previous);
        } catch (ReflectiveOperationException e) {
          throw cannotHandle(signal, e);
        }
      };
    } catch (ReflectiveOperationException e) {
      throw cannotHandle(signal, e);
    }
  }

  private static FootfallException cannotHandle(Signal signal, ReflectiveOperationException cause) {
    return new FootfallException(
        "cannot handle SIG"
            + signal
            + " ("
            + cause
            + "); the JVM needs the module jdk.unsupported,"
            + " and must not run with -Xrs");
  }
}
