/**
 * What a dialect's tests need: the contract suite that every dialect runs, and throwaway databases
 * on real servers.
 */
@NullMarked
package io.ladle.testkit;

import org.jspecify.annotations.NullMarked;
