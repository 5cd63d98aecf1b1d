/**
 * What a program that was written for Sqoop's generated class imports in place of {@code
 * org.apache.sqoop.lib}. These classes need only Hadoop and the JDK.
 */
@NullMarked
package io.ladle.sqoop;

import org.jspecify.annotations.NullMarked;
