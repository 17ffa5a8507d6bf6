<testsuite name="shop">
<testcase classname="cart" name="adds up"><failure message="3 is not 4"/></testcase>
<testcase classname="cart" name="empties"/>
</testsuite>
