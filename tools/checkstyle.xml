<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- The formatter owns layout. These rules cover what it cannot. -->
<module name="Checker">
    <module name="FileLength">
        <property name="max" value="500"/>
    </module>
    <module name="TreeWalker">
        <module name="AvoidStarImport"/>
        <module name="ConstantName"/>
        <module name="EmptyCatchBlock">
            <property name="exceptionVariableName" value="expected"/>
        </module>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="HideUtilityClassConstructor"/>
        <module name="IllegalType">
            <property name="illegalClassNames" value="var"/>
        </module>
        <module name="LocalVariableName"/>
        <module name="MemberName"/>
        <module name="MethodLength">
            <property name="max" value="80"/>
        </module>
        <module name="MethodName"/>
        <module name="ModifierOrder"/>
        <module name="NeedBraces"/>
        <module name="NestedIfDepth">
            <property name="max" value="2"/>
        </module>
        <module name="OneTopLevelClass"/>
        <module name="ParameterName"/>
        <module name="RedundantModifier"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="StringLiteralEquality"/>
        <module name="TodoComment"/>
        <module name="TypeName"/>
        <module name="UnusedImports"/>
        <module name="UnusedLocalVariable"/>
    </module>
</module>
