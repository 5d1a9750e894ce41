package dev.footfall.internal.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread, under the name that it had at some time.
 *
 * @param command what its stacks are filed under: its name, until its pool has been grouped
 * @param name its own
 * @param pool what it is called together with its like; null leaves that to {@link ThreadPools}
 * @param cgroup its path; empty if the input does not tell it
 */
public record ThreadLabel(
    int pid, int tid, String command, String name, @Nullable String pool, String cgroup) {
  public ThreadLabel(int pid, int tid, String name) {
    this(pid, tid, name, name, null, "");
  }

  /** A main thread has its program's name, so {@code prog1} and {@code prog2} are no pool. */
  @Nullable String knownPool() {
    return pool == null && pid == tid && pid > 0 ? name : pool;
  }

  /** The label that all threads of this name share. */
  public ThreadLabel withoutIds() {
    return new ThreadLabel(-1, -1, command, name, knownPool(), cgroup);
  }

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof ThreadLabel that
        && that.tid == tid
        && that.pid == pid
        && that.command.equals(command)
        && that.name.equals(name)
        && that.cgroup.equals(cgroup)
        && Objects.equals(that.pool, pool);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * pid + tid) + name.hashCode() + cgroup.hashCode();
  }
}
