"""The headings by which the columns of a class list are recognized."""

# Headings, as `normalize_key` returns them, in order of preference.
ID_KEYS = (
    *(
        "studentid",
        "id",
        "identifier",
        "username",
        "学号",
        "学号工号",
        "學號",
        "学生学号",
    ),
    *(
        "canvasuserid",
        "sisuserid",
        "sisloginid",
        "idnumber",
        "studentnumber",
        "studentno",
    ),
    *("userid", "loginid", "login", "netid", "sid", "uid", "orgdefinedid"),
    *(
        "matrikelnummer",
        "studentnummer",
        "gebruikersnaam",
        "用户名",
        "账号",
        "学籍番号",
    ),
)
EMAIL_KEYS = "email", "emailaddress", "邮箱"
NAME_KEYS = (
    *("fullname", "name", "studentname", "student", "姓名", "全名", "nomcomplet"),
    *("nombrecompleto", "volledigenaam", "vollständigername", "氏名", "フルネーム"),
)
GROUP_KEYS = (
    *("group", "groupname", "team", "小组", "组", "分组", "groupe", "grupo", "groep"),
    *("gruppe", "グループ"),
)
