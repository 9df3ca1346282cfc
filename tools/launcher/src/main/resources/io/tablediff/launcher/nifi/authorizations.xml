<?xml version="1.0" encoding="UTF-8"?>
<!-- The holder of the certificate may do everything. The group id is the root group of flow.json. -->
<authorizations>
    <policies>
        <policy identifier="1" action="R" resource="/flow"><user identifier="owner"/></policy>
        <policy identifier="2" action="R" resource="/controller"><user identifier="owner"/></policy>
        <policy identifier="3" action="W" resource="/controller"><user identifier="owner"/></policy>
        <policy identifier="4" action="R" resource="/counters"><user identifier="owner"/></policy>
        <policy identifier="5" action="W" resource="/counters"><user identifier="owner"/></policy>
        <policy identifier="6" action="R" resource="/parameter-contexts"><user identifier="owner"/></policy>
        <policy identifier="7" action="W" resource="/parameter-contexts"><user identifier="owner"/></policy>
        <policy identifier="8" action="R" resource="/provenance"><user identifier="owner"/></policy>
        <policy identifier="9" action="W" resource="/proxy"><user identifier="owner"/></policy>
        <policy identifier="10" action="W" resource="/restricted-components"><user identifier="owner"/></policy>
        <policy identifier="11" action="R" resource="/system"><user identifier="owner"/></policy>
        <policy identifier="12" action="R" resource="/process-groups/00000000-0000-0000-0000-000000000001"><user identifier="owner"/></policy>
        <policy identifier="13" action="W" resource="/process-groups/00000000-0000-0000-0000-000000000001"><user identifier="owner"/></policy>
        <policy identifier="14" action="R" resource="/data/process-groups/00000000-0000-0000-0000-000000000001"><user identifier="owner"/></policy>
        <policy identifier="15" action="W" resource="/data/process-groups/00000000-0000-0000-0000-000000000001"><user identifier="owner"/></policy>
        <policy identifier="16" action="R" resource="/provenance-data/process-groups/00000000-0000-0000-0000-000000000001"><user identifier="owner"/></policy>
    </policies>
</authorizations>
