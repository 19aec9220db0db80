var Se=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function ke(e,t){let n=[];for(let s=e;s<t;s++)n.push(s);return n}function Ht({boxes:e,looks:t,tensors:n,types:s,typeOf:i,groups:r,segments:l,placed:a,...o}){let d=0;function c(h){let[g,y,m,x]=t[h[0]],b=ke(d,d+h[2]);return d+=b.length,{kind:g,title:y,label:m,size:x,name:h[1],writes:b,reads:h.slice(3)}}function f(h,g){let[y,m,x,b]=s[i[g]];return{name:h,
type:y,bytes:m,shape:x,size:b}}let u=([h,g,y,m,x],b)=>({title:h,backward:y,enters:m,leaves:x,boxes:ke(l[b-1]?.[1]??0,g),...a[b]});return{...o,boxes:e.map(c),tensors:n.map(f),groups:r.map(([h,g,y,m,x],b)=>({id:b,title:h,first:g,last:y,parent:m,isFusion:x})),segments:l.map(u)}}function Ut(e,t,n){for(let[s,i]of Object.entries(t))s.startsWith("on")?e.addEventListener(s.slice(2),i):i!==!1&&i!=null&&e.setAttribute(s,i===!0?"":i);return I(e,n)}function I(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function Gt(e,t){let n=new Set(t);for(let i of[...e.children])n.has(i)||i.remove();let s=e.firstElementChild;for(let i of t)i===s?s=i.
nextElementSibling:e.insertBefore(i,s)}function p(e,t={},...n){return Ut(document.createElement(e),t,n)}function Pe(e,t){function n(){r.value!==r.defaultValue&&(r.defaultValue=r.value,t(r))}let r=p("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>r.getRootNode().activeElement!==r&&n(),...e});return r}function De(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function N(e,t={},...n){return Ut(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function Fe(e,t,n,s){let i=s*Math.SQRT2;return e==="in-kernel"?`M${t-i/2} ${n-i/2}h${i}v${i}h${-i}z`:`M${t} ${n-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}z`}function je(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function He(e){let t=p("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function Ue(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Wt=9,hr="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function gr(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:s})=>n+s)).size}function Vt(e){return N("svg",{class:`edge ${e}`,width:28,height:8},N("path",
{class:"line",d:"M1 4H27"}))}function xr(){return N("svg",{width:18,height:12},N("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function pe(e){return N("svg",{width:14,height:14},N("path",{class:`mark ${e}`,d:Fe(e,7,7,5.5)}))}function Kt(e,t){let n=p("div",{class:"legend"}),s=(i,r,l)=>p("span",{title:i},r,l);return{element:n,update(i){let r=e.entries();I(n,r.slice(0,Wt).map(({key:l,count:a})=>s(
`${a} tensors, with their axes from outermost to innermost`,Vt(e.classOf(l)),l)),r.length>Wt&&s("Read their labels",Vt("order-other"),"others"),p("span",{class:"spacer"}),gr(e.inUse())&&p("span",{class:"muted hint",title:hr},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&s("Autograd runs these nodes to get the gradients",xr(),"backward pass"),s("A transpose or reshape of t\
he model moves data",pe("explicit"),"explicit copy"),s("A use needs another layout than its tensor has",pe("inserted"),"inserted copy"),i.copies.some(({kind:l})=>l==="in-kernel")&&s("The operator copies inside itself",pe("in-kernel"),"in-kernel copy"),i.padded.length>0&&s("With its padding, a tensor takes this many times its size",p("b",{class:"padding"},"\xD72"),"padded"),i.ambiguous.length>0&&s(
"Other dim orders describe the same bytes",p("b",{},"*"),"ambiguous"))}}}function tt(e){let t=[],n=e.tensors.map(()=>[]),s=e.boxes.map(a=>a.reads.length>1?[...new Set(a.reads)]:a.reads);e.boxes.forEach((a,o)=>{for(let d of a.writes)t[d]=o;for(let d of s[o])n[d].push(o)});let i=a=>s[a].map(o=>t[o]),r=a=>e.boxes[a].writes.flatMap(o=>n[o]);function l(a,o){let d=new Set([a]);for(let c of d)for(let f of o(c))d.add(f);return d}return{writers:t,readers:n,reads:s,producers:i,consumers:r,
reach:l}}function $e(e,t){let n=Math.floor(e*10**t);return(e*2**(t+1)%2===1&&n%2===0?n/10**t:e).toFixed(t)}function J(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${$e(n,n>=99.95?0:1)} ${t[0]}`}var ge=e=>e?`${e>0?"+":"\u2212"}${J(Math.abs(e))}`:"\xB10",ie=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),nt=e=>e.same?`${e.from}, ${e.
same}`:`${e.from} \u2192 ${e.to}`;var Le={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},br={key:"",letters:"",digits:""},wr={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":J(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},yr=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function qt(e,t,{changes:n,editedBox:s,settled:i}){let r=c=>e.orders[e.tensorOrders[c]];
function l(c){return!i||!r(c).key?r(c):i.orders.has(c)?i.orders.get(c):i.wanted.has(c)?yr(i.wanted.get(c)):br}let a=c=>l(c).digits===r(c).digits,o=new Map;for(let[c,f]of e.copies.entries())(!i||i.copies.has(c))&&o.set(f.box,[...o.get(f.box)??[],f]);let d=e.notices.filter(({kind:c,box:f})=>c in Le&&(!i||c!=="error"||i.boxes.has(f))).reverse();return{orderOf:l,classOf:c=>t.classOf(l(c).key),copiesAt:o,
scale:wr,largestCopy:e.copies.reduce((c,f)=>Math.max(c,f.bytes??0),1),flags:new Map(d.map(({box:c,kind:f})=>[c,f])),padded:new Map(e.padded.filter(({tensor:c})=>a(c)).map(c=>[c.tensor,c])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(a)),pinned:new Set(e.pins.map(c=>c.tensor)),changed:i?new Map([...i.fresh].map(c=>[c,""])):n?.tensors??new Map,flashes:!0,isStep:!!i,editedBox:i?.box??
s??0}}var vr=8;function Yt(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let s=e.lastIndexOf("/",n-1);return n&&s>vr?`\u2026${e.slice(s)}`:e}var Xt=e=>e.split(/(?<=[/.])/).map(t=>[t,p("wbr")]);function ue(e,t){return p("code",{title:e},Xt(Yt(e,t)))}function Q(e,t,n){return p("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:i=>i.key==="Enter"&&t()},Xt(Yt(e,n)))}var Zt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function V(e,...t){return p("section",{},p("h3",{},e),t)}function ne(e,t,n){let s=e.length>t&&p("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[p("ul",{},e.slice(0,t).map(n)),s]}function ot(e){return p("dl",{},e.map(([t,n])=>[p("dt",{},t),p("dd",{},n)]))}var Jt=6;function kr(e,t){let n=new Set(t);return[e.filter(s=>!n.delete(s)),[...n]]}function Qt(e,t){if(e.target!==t.target)return null;let n=(d,c)=>d.orders[d.tensorOrders[c]],s=(d,c)=>n(d,c).letters||n(d,c).digits,i=[];for(let d=0;d<t.tensorOrders.length;d++)n(t,d).digits!==n(e,d).digits&&i.push(d);let[r,l]=kr(t.copies,e.copies),a=({box:d,name:c,where:f})=>`${d} ${f} ${c}`,o=(d,c,f)=>{let u=new Set(
c.map(a));return d.filter(h=>!u.has(a(h))).map(h=>({...h,change:f*h.bytes}))};return{tensors:new Map(i.map(d=>[d,`${s(e,d)} \u2192 ${s(t,d)}`])),copies:[...o(r,l,1),...o(l,r,-1)].sort((d,c)=>Math.abs(c.change)-Math.abs(d.change)),cost:ie(t).bytes-ie(e).bytes,failure:ie(t).fails&&t.notices.find(({kind:d})=>d==="error")?.text,wasFailing:ie(e).fails}}function rt({tensors:e,cost:t,failure:n,wasFailing:s}){
let i=`${e.size.toLocaleString("en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${s?"The model still fails":"This breaks the model"}: ${n} `:""}${i} changed layout; the cost ${t?`changed by ${ge(t)}`:"is the same"}.`}function Ge({scene:e,links:t,changes:n,goTo:s}){if(!n||n.tensors.size+n.copies.length===0)return null;let i=(a,o,...d)=>p("li",{class:"pin"},Q(a,()=>s(o)),d),r=({box:a,change:o})=>i(
e.boxes[a].name,a,p("span",{class:o>0||n.failure?"worse":"better"},`copy ${ge(o)}`)),l=([a,o])=>i(e.tensors[a].name,t.writers[a],p("code",{},o));return V("Last change",p("p",{},rt(n)),ne(n.copies,Jt,r),ne([...n.tensors],Jt,l))}var Sr=["fill","stroke","stroke-width","stroke-dasharray","opacity"],$r=["fill","font-family","font-size","font-weight","text-anchor"],st=30;function Me(e,t,n){let s=URL.createObjectURL(new Blob([t],{type:n}));p("a",{href:s,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(s),1e4)}function Mr(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function en(e,{width:t,height:n},s){let i=e.cloneNode(!0),r=i.querySelectorAll("*");for(let[o,d]of e.querySelectorAll("*").entries()){let c=getComputedStyle(d),f=d.matches("text, tspan")?$r:d.matches("g, title")?["opacity"]:Sr;for(let u of f)r[o].setAttribute(u,Mr(c.getPropertyValue(u)))}for(let o of i.querySelectorAll(".fold"))o.remove();i.setAttribute("transform",`translate(${st} 0)`);
let l={width:t+2*st,height:n+st},a=N("svg",l,N("rect",{...l,fill:s}),i);return new XMLSerializer().serializeToString(a).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function tn(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var Tr=2,nn=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),Er=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(nn);function on(e){let t=p("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},s=0;async function i(a){let o=(c,f)=>Object.fromEntries([...n[c]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,f(h)]));s++;let d=await e({action:"sizes",dims:o("dims",nn),shapes:o("shap\
es",Er)});s--,a.setAttribute("aria-invalid",!d),d||(a.defaultValue=a.dataset.shown)}function r(a){let o=Object.entries(n).flatMap(([f,u])=>a[f].map(({name:h})=>(u.set(h,Pe({"aria-label":`Size of ${h}`},i)),p("label",{},p("code",{title:h},h),u.get(h))))),d=o.splice(Tr),c=d.length>0&&p("details",{},p("summary",{},`${d.length} more`),d);I(t,o.length>0&&p("h3",{},"Input sizes"),o,c)}function l(a,o,d){
[a.placeholder,a.dataset.shown]=[d,o],!(s>0)&&(De(a,o),a.value===o&&a.removeAttribute("aria-invalid"))}return{element:t,update(a){t.firstChild||r(a);for(let{name:o,given:d,example:c}of a.dims)l(n.dims.get(o),String(d??""),c===null?"any":`any, shown at ${c}`);for(let{name:o,given:d,declared:c}of a.shapes)l(n.shapes.get(o),d?.join("\xD7")??"",c??"any rank")}}}function rn(e,{ask:t,act:n,showError:s}){let[i,r]=[p("pre",{hidden:!0}),on(n)],l=p("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function a(u){let{text:h,error:g}=await t({action:u});return g&&s(g),h}async function o(){let u=await a("save");u&&Me(`${e.model}.plan.json`,u,"application/jso\
n")}async function d(){let u=await a("python");I(i,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(i))}let c=(u,h,g)=>p("button",{title:h,onclick:g},u),f=p("div",{class:"buttons"},c("Save","Download the target, sizes and pins",o),c("Load","Open a saved plan",()=>l.click()),c("Copy as Python","Code that gives the plan shown",d),l);return{element:p("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},r.element,f,i),update(){i.hidden=!0,r.update(e.inputs)}}}var sn=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function an(e){let t=new Map;for(let n of e.filter(sn)){let s=sn(n);t.has(s)||t.set(s,{line:n.line,copies:[],bytes:0,largest:n});let i=t.get(s);i.copies.push(n),i.bytes+=n.bytes??0,n.bytes>i.largest.bytes&&(i.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,s)=>s.bytes-n.bytes)}function ln({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var Or=30,it=new WeakMap,xe={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},Te=(e,t)=>({title:e,value:t,class:"tail",cell:n=>p("bdi",{},t(n))});function We(e,t){return{title:"Bytes",value:t,cell:i=>[p("span",{},t(i)===
null?"unknown":J(t(i))),He(t(i)??0)],scale:()=>e.reduce((i,r)=>Math.max(i,t(r)??0),1),class:"size",width:"124px"}}var at={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>p("bdi",{},e?.source?ln(e):"")};function Cr(e){let t=({copies:s})=>[...new Set(s.map(({line:i})=>i.module).filter(Boolean))],n=s=>{let[i="",...r]=t(s);return r.length?`${i} and ${r.length} more`:i};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[We(e,s=>s.bytes),{title:"Copies",value:s=>s.copies.length,width:"64px"},at,{title:"Code",value:s=>s.line.source_text??"",class:"orders"},Te("Module",n)]}}function Lr(e,t){return{rows:e,sorted:0,columns:[{...We(e,n=>n.bytes),class:"size traffic"},Te("At",n=>n.at),Te("Tensor",n=>n.name),{title:"Kind",value:n=>n.kind,width:"104px"},...t?[at]:
[]]}}function cn(e,t,n){let s=o=>o.fusion?"fused":o.kind,i=({tensor:o})=>n.orders[n.tensorOrders[o]];if(!it.has(e.tensors)){let o=({name:d,type:c,bytes:f},u)=>({name:d,type:c,bytes:f,tensor:u,box:t.writers[u]});it.set(e.tensors,e.tensors.map(o))}let r=it.get(e.tensors),l=!!e.code,a=n.copies.reduce((o,d)=>Math.max(o,nt(d).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,
columns:[We(n.copies,o=>o.bytes),Te("At",o=>e.boxes[o.box].name),Te("Tensor",o=>o.name),{title:"From \u2192 to",value:nt,class:"orders whole",width:`${Math.min(a,Or)*7+20}px`},{title:"Kind",value:s,cell:o=>[pe(o.kind),s(o)],class:"kind",width:"104px"},...l?[at]:[]]},...l&&{Lines:Cr(an(n.copies))},...n.traffic.length>0&&{Traffic:Lr(n.traffic,l)},Tensors:{rows:r,empty:"There are no tensors.",columns:[
{...We(r,o=>o.bytes),class:"size plain"},Te("Tensor",o=>o.name),{title:"Op",value:o=>e.boxes[o.box].title},{title:"Type",value:o=>o.type,class:"orders"},{title:"Layout",value:o=>`${i(o).letters} ${i(o).digits}`.trim(),class:"orders",width:"104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:o})=>xe[o][0],
width:"140px"},{title:"What",value:({text:o})=>o}]}}}function Ke(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function q(e,t={}){return e.map(n=>typeof n=="string"?n:Ar(n,t))}function Ar(e,{goTo:t,showPlan:n,beside:s}){switch(e.type){case"name":{let{text:i,box:r}=e;return t&&r!==null?Q(i,()=>t(r),s):ue(i,s)}case"code":return p("code",{},e.text);case"strong":return p("b",{class:e.tone},e.text);case"link":return n?p("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function re(e,t={}){switch(e.type){case"paragraph":return p("p",{class:e.role},q(e.text,t));case"facts":return lt(e.facts,t);case"table":return Rr(e,t);case"code":return Ve(e.code);case"recommendation":return Nr(e,t);case"timeline":return p("div");case"card":{let n=[p("b",{},q(e.figure,t))," ",q(e.title,t)];return p("div",{class:"card"},n,lt(e.facts,t),e.code&&
Ve(e.code))}case"section":{let n=e.blocks.map(r=>re(r,t)),[s,i]=e.isFolded?["details","summary"]:["section","h3"];return p(s,{},p(i,{},q(e.title,t)),n)}}}function Nr({figure:e,tone:t,cause:n,step:s,code:i,button:r,more:l},a){let{act:o,editable:d}=a,c=r&&o&&d?p("button",{class:"apply",onclick:()=>o(r.request)},r.label):i&&Ve(i),f=[p("p",{class:"cause"},q(n,a)),p("p",{class:"step"},q(s,a)),c,l.length>
0&&p("details",{},p("summary",{},"Details"),lt(l,a))],u=p("b",{class:`figure ${t}`},q(e,a));return p("article",{class:"recommendation"},u,p("div",{},f))}function Ve(e){let t=p("pre",{class:"to-copy"},e);return p("div",{class:"copyable"},t,zr(t))}function zr(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Copied"}catch{getSelection()?.selectAllChildren(
e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=p("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function dn(e){for(let t of e.querySelectorAll("pre.to-copy"))t.replaceWith(Ve(t.textContent??""))}function lt(e,t){let n=e.map(([s,i])=>[p("dt",{"data-label":s},s),p("dd",{"data-label":s},q(i,t))]);return p("dl",{},n)}function Rr({columns:e,
rows:t,leftOut:n},s){let i=e.map(o=>p("th",{},o)),l=t.map(o=>o.map(d=>p("td",{},q(d,s)))).map(o=>p("tr",{},o)),a=n>0&&p("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return p("div",{},p("table",{},p("thead",{},p("tr",{},i)),p("tbody",{},l)),a)}function ee(e){if(e<9995e-7)return`${$e(e*1e6,0)} \xB5s`;let t=e*1e3;return e<.9995?`${$e(t,t<9.995?2:t<99.95?1:0)} ms`:`${$e(e,e<9.995?2:1).replace(/\B(?=(\d{3})+\.)/g,",")} s`}var fe=e=>`${$e(100*e,e<.095?1:0)}%`,Ae=e=>e.reduce((t,n)=>t+(n.seconds??0),0),qe=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var pn=4,ct=(e,t)=>[p("b",{},ee(e)),` (${fe(e/t)})`];function un({state:e,goTo:t}){let{nodes:n=[],total:s}=e.time?.measured??{},i=({name:l,box:a,kernel:o,seconds:d})=>p("li",{},ct(d,s),` ${o} `,a===null?l:Q(l,()=>t(a))),r=qe(n).slice(0,pn);return r.length>0&&V("Slowest nodes",ne(r,pn,i))}function _r(e,t,{scene:n,goTo:s,beside:i}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return[
"Fused into the kernel of ",e.host===null?"another node":Q(n.boxes[e.host].name,()=>s(e.host),i),"."];let r=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDNN made ${r} inside it, in ${ee(e.reorderSeconds)}.`;return[ct(e.seconds,t),` in ${e.kernel}.`,l]}function Br({seconds:e,size:t,change:n,isPredicted:s,card:i},r,l){if(e===null)return p("p",{},`The plan's copy of ${t}\
 was not made.`);let a=s?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[p("p",{},ct(e,r),` for ${a}`),i&&re(i,l)]}function fn(e,t){let{nodes:n,copies:s,total:i}=t.state.time?.measured??{};if(!i)return null;let[r,l]=[n.find(o=>o.box===e),s.filter(o=>o.box===e)],a=t.scene.boxes[e].kind==="node";return(a||l.length>0)&&p("section",{class:"node-time"},p("h3",{},"Time, me\
asured"),a&&p("p",{},_r(r,i,t)),l.map(o=>Br(o,i,t)))}function mn({state:e,ask:t,act:n}){async function s(){let{blocks:r}=await t({action:"delegates"});r&&(I(i,r.map(l=>re(l))),r[0].rows.forEach(([[l]],a)=>{let o=i.querySelector("tbody").rows[a].cells[0];I(o,Q(l,()=>n({action:"target",name:l})))}))}let i=p("div",{class:"delegates"},p("button",{onclick:s},"Compare delegates"));return e.hasDelegates&&V("Across the delegates of ExecuTorch",i)}var Ir=30;function Pr(e,{links:t,editable:n,act:s,goTo:i}){let r=e.box??t.writers[e.tensor],l=()=>s({action:"pin",key:e.key,layout:null});return p("li",{class:"pin"},r===void 0?ue(e.text):Q(e.text,()=>i(r)),n&&p("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function hn(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let s=ne(t.pins,Ir,r=>Pr(
r,e)),i=p("p",{class:"muted"},"None yet. Click a node and choose a layout.");return V("Pins",t.pins.length?s:i)}var Dr=4,gn=8;function Fr(e,{state:t,goTo:n}){let s=t.notices.filter(r=>r.kind===e),i=({box:r,text:l})=>{let a=r!==null&&p("button",{class:"link",onclick:()=>n(r)},"show");return p("li",{class:`notice ${e}`},l," ",a)};return s.length>0&&V(Zt(xe[e][1]),ne(s,Dr,i))}function xn(e){let{scene:t,state:n,editable:s}=e,i=r=>p("li",{},q(r,e));return[hn(e),Ge(e),un(e),n.changes.length>0&&V("This strategy se\
ts",ne(n.changes,gn,i)),n.removals.length>0&&V("This strategy removes",ne(n.removals,gn,i)),Object.keys(xe).map(r=>r!=="error"&&Fr(r,e)),mn(e),V("Model",p("p",{},`${t.about}.`),n.remarks.map(r=>re(r,e))),n.targetAbout&&V(`Target ${n.target}`,p("p",{},n.targetAbout)),V("Try",p("p",{},`Click a ${t.code?"line or a ":""}node to read why it has its layout${s?", and to change it":""}.`),p("p",{class:"mu\
ted"},"Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var oe=e=>e.reduce((t,n)=>t*n,1),te=e=>!!(e.tiles||e.blocks);function ae({shape:e,order:t,strides:n,tiles:s=[],blocks:i=[]}){let r=t.map(o=>({axis:o,step:1,extent:e[o],stride:n?.[o]}));if(n)return r;function l(o,d){let{axis:c,step:f,extent:u}=r[o];return r[o]={axis:c,step:f*d,extent:Math.ceil(u/d)},{axis:c,step:f,extent:d}}for(let o of s){for(;r.length<o.length;)r.unshift({axis:null,step:1,extent:1});
let d=r.length-o.length;r.push(...o.map((c,f)=>l(d+f,c)))}for(let[o,d]of i.toReversed())r.splice(t.length,0,l(t.indexOf(o),d));let a=1;for(let o of r.toReversed())[o.stride,a]=[a,a*Math.max(o.extent,1)];return r}var dt=({axis:e,step:t,extent:n},s)=>e===null?0:Math.floor(s[e]/t)%n;function Ee(e,t,n){return t.reduce((s,i)=>s+dt(i,n)*i.stride,e.offset??0)}function ce(e){if(!e.strides)return oe(ae(e).
map(({extent:n})=>n));let t=e.shape.reduce((n,s,i)=>n+Math.max(e.strides[i]*(s-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*Ne(e){for(let t=0;t<oe(e);t++)yield e.map((n,s)=>Math.floor(t/oe(e.slice(s+1)))%n)}function jr(e,t){let n=t>3?4:2,s=e.tiles?.map(a=>a.map((o,d)=>Math.min(o,d===a.length-1?4:n))),i=e.blocks?.map(([a,o])=>[a,Math.min(o,4)]),r=(a,o)=>Math.max(...ae(a).filter(d=>d.
axis===o).map(({step:d})=>d)),l=e.shape.map((a,o)=>{let[d,c]=[r(e,o),r({...e,tiles:s,blocks:i},o)];if(d===1)return Math.min(a,t);let f=Math.max(Math.ceil(a%d*c/d),Math.min(a%d,2)),u=a%d&&Math.min(f,c-1);return Math.min(Math.floor(a/d),u||t<3?1:2)*c+u});return{...e,shape:l,tiles:s,blocks:i}}function Hr(e,t){let n=t.map(()=>0),[s,i,r]=[0,1,1],l=e.order.filter(o=>e.strides[o]!==0&&e.shape[o]>1).toReversed(),
a=(e.offset??0)+e.shape.reduce((o,d,c)=>o+Math.min(e.strides[c]*(d-1),0),0);for(let o of[...l,null]){let d=o===null?Math.max(ce(e),r):Math.abs(e.strides[o]),c=a%d,f=[c>0,d-c>r].map(u=>u?Math.ceil(i/2):0);if([s,i,a]=[s+f[0],i+f[0]+f[1],a-c],o===null)break;n[o]=i*Math.sign(e.strides[o]),s-=Math.min(n[o]*(t[o]-1),0),[i,r]=[i*t[o],d*e.shape[o]]}return{...e,shape:t,strides:n,offset:s,extent:i}}function Ye(e){
let t=n=>oe(n.shape)<=144&&ce(n)<=288;if(oe(e.shape)<=144&&ce(e)<=1e4)return e;for(let n of[4,3,2]){let s=e.shape.map(r=>Math.min(r,n)),i=te(e)?jr(e,n):e.strides?Hr(e,s):{...e,shape:s};if(t(i))return i}return null}var pt=64,ut=32,ze=e=>Math.floor(8*pt/(e.bits??ut));function ft(e,t,n){let s=ae(e),i=a=>t==="rows"?a:a.toReversed(),r=new Set,l=0;return[...Ne(i(e.shape))].map(i).map(a=>{let o=Ee(e,s,a),d=Math.floor(o/ze(e)),c=!r.delete(d);r.add(d);let[f]=r.size>n?r:[];return f!==void 0&&r.delete(f),l+=Number(c),{index:a,address:o,line:d,isMiss:c,evicted:f,held:[...r],loads:l}})}var Ur=/^[+-]?\d+$/,bn=4096,wn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function mt(e){let t=ae(e);return e.shape.map((n,s)=>t.find(i=>i.axis===s).stride)}var yn=(e,t)=>({...e,order:wn(e.order,t-1,t)});function vn(e,t){let[n,s,i]=[e.shape,e.names,e.strides].map(l=>wn(l,t-1,t)),r=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:s,strides:i,order:r}}var kn=({shape:e,order:t,names:n,bits:s})=>({
shape:e,order:t,names:n,bits:s}),Oe=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function ht(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function gt(e){if(te(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(s=>e.shape[s]>1);return e.shape.length>2&&e.shape.at(-1)>1?{example:"..., 1::2"}:{example:e.shape.map((s,i)=>i===t.at(-1)?"::2":i===t[0]?"1:":":").join(", ")||"..."}}function Sn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=ht(e);if(n)throw new RangeError(n);let i=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(
/\)\s*\(/).map(r=>r.split(/[,x×]/).map(Number));if(!i.flat().every(r=>Number.isInteger(r)&&r>0&&r<=bn))throw new RangeError(`A tile is a list of sizes from 1 to ${bn}, such as 2,4.`);return{...e,tiles:i}}function Gr(e,t,n){let s=e.split(":").map(u=>u.trim());if(!e||s.length>3||s.some(u=>u&&!Ur.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as \
in NumPy.`);let[i,r,l=1]=s.map(u=>u?Number(u):void 0);if(s.length===1){if(i<-t||i>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${i}.`);return{start:i<0?i+t:i}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[a,o]=l>0?[0,t]:[-1,t-1],d=u=>Math.min(Math.max(u<0?u+t:u,a),o),c=i===void 0?l>0?a:o:d(i),f=r===void 0?l>0?o:a:d(r);return{start:c,step:l,count:Math.max(Math.ceil(
(f-c)/l),0)}}function $n(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,"").replace(/,\s*$/,"");if(!n.trim())return e;if(te(e))throw new RangeError(gt(e).refusal);let s=n.split(",").map(c=>c.trim()),i=s.includes("...")?s.indexOf("..."):s.length,r=e.shape.length-s.length+(i<s.length?1:0);if(r<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=s.toSpliced(i,1,...Array(
r).fill(":")),[a,o]=[l.map((c,f)=>Gr(c,e.shape[f],f)),mt(e)],d=[...a.keys()].filter(c=>a[c].count!==void 0);return{bits:e.bits,names:e.names&&d.map(c=>e.names[c]),shape:d.map(c=>a[c].count),strides:d.map(c=>o[c]*a[c].step),order:e.order.filter(c=>d.includes(c)).map(c=>d.indexOf(c)),offset:a.reduce((c,{start:f},u)=>c+f*o[u],e.offset??0),extent:ce(e)}}var de=(e,t)=>e.names?.[t]||`axis ${t}`,Xe=e=>`(${e.join(", ")})`,me=e=>e.toLocaleString("en");function Mn(e){let{order:t,tiles:n,blocks:s}=e,i=d=>e.names?.every(Boolean)?e.names[d]:String.fromCharCode(97+d),r=d=>s.some(([c])=>c===d),l=s&&[...t.map(d=>r(d)?i(d).toUpperCase():i(d).toLowerCase()),...s.map(([d,c])=>`${c}${i(d).toLowerCase()}`)],a=te(e)?null:mt(e),o=t.length>0&&e.names?.every(Boolean);
return[["shape",Xe(e.shape)],["dim order",Xe(t)],["strides",a?`${Xe(a)} in elements`:"none can describe it"],a&&e.bits%8===0&&["in bytes",Xe(a.map(d=>d*e.bits/8))],e.offset>0&&["offset",e.offset],(o||l)&&["letters",(l??t.map(i)).join("")],!e.strides&&!s&&["XLA",`{${t.toReversed()}${n?`:T${Oe(e)}`:""}}`]].filter(Boolean)}function Tn(e){let[t,n]=[oe(e.shape),ce(e)],s=e.order.filter(l=>e.shape[l]===1),
i=oe(s.map((l,a)=>e.shape.length-a)),r=e.strides?.some((l,a)=>l===0&&e.shape[a]>1);return[te(e)&&n>t&&`Padding fills ${me(n-t)} of its ${me(n)} cells.`,e.strides&&!r&&t>0&&n>t&&`It is a view of ${me(t)} of ${me(n)} cells. The hollow ones are not its own.`,r&&"A stride of 0 puts several elements in one cell.",!te(e)&&t>0&&i>1&&`${s.map(l=>de(e,l)).join(" and ")} ${s.length>1?"have":"has"} size 1, s\
o ${i} dim orders describe these same bytes.`].filter(Boolean)}function En(e,t){let n=te(e)?ae(e):ae(e).toSorted((l,a)=>l.axis-a.axis),s=n.filter(({extent:l})=>l>1||!te(e)).map(l=>`${dt(l,t)}\xD7${l.stride}`),i=Ee(e,n,t),r=e.bits?`, byte ${Math.floor(i*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...s].join(" + ")||0} = ${i}${r}`}var Wr=3;function Vr(e,t){let n=Math.ceil(e/t);return[...n>Wr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function Kr(e,t,n,s){let[i,r]=[0,1].map(u=>Math.ceil(n[u]/s[u])),a=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>de(e,u)).join(" by ")})`,o=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${a}`,d=`${me(i*r)} ${i*r===1?"tile":"tiles"} of ${s.join("\xD7")}`,c=i*r>1?`:\
 ${me(i)} down and ${me(r)} across`:"",f=n.some((u,h)=>u%s[h]>0);return`${o} takes ${d}${c}.${f?" What is hatched is padding.":""}`}function On(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(d=>e.order.at(d)),[s,i]=[n.map(d=>e.shape[d]??1),[t.at(-2)??1,t.at(-1)]],[r,l]=[0,1].map(d=>Vr(s[d],i[d]));function a(d,c){if(d===null||c===null)return p("span",{class:"more"},d===null?"\u22EE":
"\u22EF");let f=p("span",{class:"fill"});return[f.style.height,f.style.width]=[`${100*d/i[0]}%`,`${100*c/i[1]}%`],p("span",{class:"tile"},f,p("b",{},`${d}\xD7${c}`))}let o=p("div",{class:"tiles"},r.map(d=>l.map(c=>a(d,c))));return o.style.setProperty("--columns",l.length),[p("h4",{},Kr(e,n,s,i)),o]}var qr=8,Yr="Point at an element or a cell.",Xr=24;function Zr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(s=>e[s]>1)??0}function Jr(e,t,n,s){let i=p("span",{class:`cell order-${(e[n]??0)%qr}`},s),r=e.reduce((l,a,o)=>o===n?l:l*t.shape[o]+a,0);return i.style.setProperty("--tint",`${14+46*r*(t.shape[n]??1)/oe(t.shape)}%`),i}function Qr(e,t){let[n,s]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...Ne(e.shape.slice(0,-2))].map((i,r)=>{let l=p("div",{class:"grid"},t.slice(r*n*s,(r+1)*n*s));l.style.setProperty("--columns",s);let a=i.map((o,d)=>e.shape[d]>1&&`${de(e,d)}=${o}`);return p("figure",{},p("figcaption",{},a.filter(Boolean).join(" ")),l)})}function es(e,t){let n=te(e)?"pad":"gap",s=r=>r>Xr?p("span",{class:`cell ${n} run`},p("b",{},`${r.toLocaleString(
"en")} cells`)):Array.from({length:r},()=>p("span",{class:`cell ${n}`})),i=[...t.keys(),ce(e)].sort((r,l)=>r-l);return i.map((r,l)=>[s(r-(i[l-1]??-1)-1),t.get(r)?.[0]])}function ts(e,t,n){let[s,i]=[te(e)?"pad":"gap",ce(e)],r=new Set([...t.keys()].sort((a,o)=>a-o).map(a=>Math.floor(a/n))),l=a=>{let d=Array.from({length:Math.min(n,i-a*n)},(c,f)=>a*n+f).map(c=>t.get(c)?.[0]??p("span",{class:`cell ${s}`}));
return p("figure",{class:"cache-line"},p("figcaption",{},`line ${a}`),p("div",{},d))};return new Map([...r].map(a=>[a,l(a)]))}function ns(e,t,n,s){let i=e.at(-1);for(let r of[...n.values()].flat())r.classList.remove("hit","miss","now");for(let r of e)for(let l of[t.get(String(r.index)),n.get(r.address)[0]])l.classList.add(r.isMiss?"miss":"hit"),l.classList.toggle("now",r===i);for(let[r,l]of s)l.classList.
toggle("held",!!i?.held.includes(r))}function os(e,t,n){let[s,i]=[ae(t),Zr(t)],r=p("code",{class:"arithmetic"},Yr),l=t!==e&&te(e),a=t===e||l,o=new Map,d=[],c=new Map;for(let g of Ne(t.shape)){let y=Ee(t,s,g),[m,x]=[0,1].map(()=>Jr(g,t,i,a?y:""));o.set(y,[...o.get(y)??[x],m]);for(let b of[m,x])b.addEventListener("pointerenter",()=>{for(let A of d)A.classList.remove("lit");d=o.get(y);for(let A of d)
A.classList.add("lit");r.textContent=(l?"In the miniature, ":"")+En(l?t:e,g)});c.set(String(g),m)}let f=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,a&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; coloured by ${de(t,i)}`],u=n&&ts(t,o,n);return{content:[p("h4",{},f),p("di\
v",{class:u?"planes walked":"planes"},Qr(t,[...c.values()])),p("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),p("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:es(t,o)),r],mark:g=>ns(g,c,o,u)}}function Cn(e,t){if(oe(e.shape)===0)return{content:p("p",{},"It has no elements.")};let n=Ye(e),{content:s,mark:i}=n?os(e,n,t):{content:p("p",{},
"It has too many axes to draw its elements.")};return{content:[e.tiles&&On(e),s],mark:i}}var rs=160,ss=999,Ln=["rows","columns"],xt=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function is(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function bt(e,t){let n=[],s,i,r=(w,k)=>p("button",{onclick:k},
w),l=Ln.map(w=>r(`By ${w}`,()=>C({way:w}))),a=r("Step",()=>b(e.done+1)),o=r("Play",()=>i===void 0?A():b(e.done)),d=r("Finish",()=>b(n.length)),f=p("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>b(f.valueAsNumber)}),u=p("input",{type:"number",min:1,max:ss,required:!0,oninput:F}),[h,g,y]=[p("p",{class:"count"}),p("p"),p("p",{class:"muted"})],m=p("div",{class:"walk"},p("div",{class:"\
buttons"},l,p("label",{},"Lines in the cache",u)),p("div",{class:"buttons"},a,o,d,f),p("div",{"aria-live":"polite"},h,g),y);function x(){let w=n[e.done-1];for(let[M,_]of Ln.entries())l[M].setAttribute("aria-pressed",String(_===e.way));[f.max,f.value]=[n.length,e.done],o.textContent=i===void 0?"Play":"Pause";let k=p("b",{},`${xt(w?.loads??0,"line")} loaded`);I(h,k,` for ${e.done} of ${xt(n.length,"\
element")}`),g.textContent=is(w),s.mark(n.slice(0,e.done))}function b(w){clearInterval(i),[i,e.done]=[void 0,Math.min(w,n.length)],x(),t()}function A(){e.done===n.length&&(e.done=0),i=setInterval(()=>{e.done++,e.done<n.length&&m.isConnected?x():b(e.done)},rs),x()}function C(w){Object.assign(e,w),n=ft(s.spec,e.way,e.capacity),b(w.way?0:e.done)}function F(){u.validity.valid&&C({capacity:u.valueAsNumber})}
function S(w,k){s={spec:w,mark:k},n=ft(w,e.way,e.capacity),e.done=Math.min(e.done,n.length);let M=w.bits?"":`, if each has ${ut/8} bytes`;y.textContent=`Modelled, not measured. A line has ${pt} bytes: ${xt(ze(w),"element")}${M}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,x()}return u.value=e.capacity,{element:m,follow:S}}var as="Axes in memory, outermost first. \u21C4 stores two the other way round.",ls="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",cs="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",ds=4;function ps(e,t){let n=e.strides?[...e.shape.keys()]:e.order,s=i=>{let r=`Swap ${de(e,n[i-1])} and ${de(e,n[i])}`;return p(
"button",{class:"swap",title:r,"aria-label":r,onclick:()=>t(e.strides?vn(e,i):yn(e,i),i)},"\u21C4")};return n.map((i,r)=>[r>0&&s(r),p("span",{class:"axis"},p("b",{},de(e,i)),`: ${e.shape[i]}`)])}function An(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function wt(e,t,n){let s=n?.state??{},[i,r,l]=[p("div",{class:"picture"}),p("h4"),p("div",{class:"\
axes"})],[a,o,d]=[p("div"),p("div",{class:"buttons"}),p("div")],c=p("p",{class:"worse",role:"status"}),[f,u]=[0,1].map(()=>p("input",{spellcheck:"false",oninput:b})),h=p("div",{class:"fields"},p("label",{},"Slice",f),p("label",{},"Tile",u)),g=p("button",{onclick:A},"Cache lines"),[y,m]=[s.whole??e,s.shown??e],x=s.walk&&bt(s.walk,n.onChange);function b(){w(),Object.assign(s,{whole:y===e?null:y,shown:m,
slice:f.value,tile:u.value}),n?.onChange()}function A(){s.walk=s.walk?null:{way:"rows",capacity:ds,done:0},x=s.walk&&bt(s.walk,n.onChange),b(),g.focus({preventScroll:!0})}function C(M,_){y=M,b(),l.querySelectorAll(".swap")[_-1].focus({preventScroll:!0})}function F(M,_){return p("button",{onclick:()=>{[y,f.value,u.value]=[_,"",Oe(_)],b(),(f.disabled?u:f).focus({preventScroll:!0})}},M)}function S(){
let M=oe(m.shape)>0&&Ye(m)===m,{content:_,mark:E}=Cn(m,x&&M?ze(m):void 0);I(i,_),g.setAttribute("aria-pressed",String(!!x)),I(d,x&&(M?x.element:p("p",{class:"muted"},cs))),x&&M&&x.follow(m,E)}function w(){let M=y;try{M=Sn(y,u.value),m=$n(M,f.value),c.textContent=""}catch(R){if(!(R instanceof RangeError))throw R;c.textContent=R.message}An(f,gt(M)),An(u,ht(m));let _=!f.value&&u.value===Oe(e),E=!y.strides&&
String(y.order)!==String(e.order),D=t&&_&&E&&y.shape===e.shape;r.textContent=y.strides?ls:as,r.hidden=y.shape.length<2,S(),I(l,ps(y,C)),I(o,n&&g,D&&p("button",{onclick:()=>t(y.order)},"Pin this order"),m.strides&&F("Copy it",kn(m)),(y!==e||!_)&&F("Start again",e)),I(a,p("dl",{},Mn(m).map(([R,H])=>[p("dt",{},R),p("dd",{},H)])),Tn(m).map(R=>p("p",{class:"muted"},R)))}[f.value,u.value]=[s.slice??"",s.
tile??Oe(e)],w();let k=p("div",{class:"words"},d,r,l,h,c,o,a);return p("div",{class:"memory"},i,k)}function Nn({text:e,isFaster:t,isSlower:n,error:s}){return(s||e)&&p("span",{class:s||n?"worse":t?"better":"muted"},s??e)}async function us(e,t,n){for(let{order:s,predicted:i}of t){if(await new Promise(r=>setTimeout(r)),!i.isConnected)return;I(i,Nn(await n({action:"predict",key:e,layout:s})))}}function fs(e,{label:t,order:n},s,i){let[r,l]=[p("span",{class:"predicted"},i&&"\u2026"),p("div",{class:"b\
enchmarked"})];async function a(){d.disabled=!0;let c=Nn(await s({action:"benchmark",key:e,layout:n}));d.disabled=!1,c&&I(l,c)}let o=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,d=p("button",{title:o,"aria-label":`Measure ${t}`,onclick:a},"Measure");return{order:n,predicted:r,element:p("li",{},p("code",{},t),r,d,l)}}function zn({key:e,offers:t},{state:n,ask:s,request:i}){
let{canBenchmark:r,isTimed:l,predicts:a}=n.time??{};if(!r||!l)return null;let o=t.filter(d=>!d.present).map(d=>fs(e,d,s,a));return a&&us(e,o,i),p("ul",{class:"offer-times","aria-label":"The change in time"},o.map(d=>d.element))}async function ms(e,t,n){for(let[{order:s,present:i},r]of t){if(await new Promise(c=>setTimeout(c)),!r.isConnected)return;let{change:l,fails:a,error:o}=await n(e,s);if(i&&!o&&!l)continue;let d=o||a||l>0?"worse":l<0?"better":"";if(o&&(r.title=o),o||l!==void 0){let c=o?"refused":a?"fails":ge(l);r.lastChild.replaceWith(p("small",{class:d},i?`now, ${c}`:c))}}}function Rn(e,{act:t,price:n}){let s=o=>t(
{action:"pin",key:e.key,layout:o}),i=p("input",{placeholder:"other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(o){o.key!=="Enter"||!i.value.trim()||(i.defaultValue=i.value,await s(i.value)||(i.defaultValue=""))}}),r=e.offers.map(o=>{let d={"aria-pressed":String(o.present),title:`Pin to ${o.label}`,"aria-label":o.label,
"data-once":!0},c=p("small",{},o.present?"now":"\u2026");return[o,p("button",{...d,onclick:()=>s(o.order)},o.label,c)]}),[l,a]=[!1,!0].map(o=>r.filter(([d])=>d.present===o));return ms(e.key,e.pinned?l:[...l,...a],n),p("div",{class:"picker",role:"group","aria-label":"Layout"},r.map(([,o])=>o),i,e.pinned&&p("button",{class:"unpin","data-once":!0,onclick:()=>s(null)},"Unpin"))}var hs=8,gs={copies:[],results:[],operands:[]},xs=["axes","dim order","strides"];function bs(e,t){let[n,s]=[p("dt",{},"fix"),p("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:i,text:r,action:l,code:a}=s.isConnected?await t.request({action:"fix",copy:e}):{};if(!r)return;let o=l&&p("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=s.dataset.label=i,I(s,q(
r,t)," ",o,a&&re({type:"code",code:a}))}),[n,s]}function ws({copy:e,card:t},n){let s=re(t,n);return s.prepend(pe(n.state.copies[e].kind)),n.editable&&s.querySelector("dl").append(...bs(e,n)),s}var _n=(e,t)=>p("div",{},Rn(e,t),zn(e,t));function ys({tensor:e,picker:t,reasons:n,facts:s,memory:i},r,l){let{scene:a,paint:o,changes:d,act:c,beside:f}=l,u=o.orderOf(e),h=p("span",{class:`chip ${o.classOf(e)}`},
u.letters||u.digits),g=t&&(m=>c({action:"pin",key:t.key,layout:m})),y=s.filter(([m])=>!i||!r||!xs.includes(m));return p("section",{class:"result"},p("h3",{},"Layout of ",ue(a.tensors[e].name,f),u.digits&&h),t&&_n(t,l),n.map(m=>p("p",{class:"reason"},q(m,l))),ot([...y,...d?.tensors.has(e)?[["changed",d.tensors.get(e)]]:[]]),i&&(r?wt(i,g):Bn("In memory",()=>wt(i,g))))}function Bn(e,t,n=!1){let i=p("\
details",{open:n,ontoggle:()=>i.open&&i.children.length===1&&i.append(t())},p("summary",{},e));return i}function vs(e,t,n){let{scene:s,links:i,goTo:r,beside:l}=n,a=t.operands.find(({slot:h})=>h===e.slot),o=s.tensors[e.tensor],d=o?Q(o.name,()=>r(i.writers[e.tensor]),l):ue(e.name,l),c=p("span",{class:"muted"},o?.type??e.type,a&&`, read as ${a.order}`),f=typeof a?.picker?.key=="string"?"Pin this weig\
ht":"Pin this use",u=a?.picker&&Bn(f,()=>_n(a.picker,n),a.picker.pinned);return p("li",{value:e.slot},d," ",c,u)}function ks(e,{navigation:t}){let n=r=>{let l=()=>{t.trace(r);for(let[a,o]of s)o.setAttribute("aria-pressed",t.traced()===a)};return[r,p("button",{"aria-pressed":String(t.traced()===r),onclick:l},`Trace ${r}`)]},s=["producers","consumers"].map(n),i=t.around(e).map((r,l)=>[l>0&&" \u203A ",
p("button",{class:"link",title:`Fold ${r.title}`,onclick:()=>t.fold(r)},r.label)]);return[i.length>0&&p("p",{class:"crumbs"},p("span",{class:"muted"},"Fold "),i),p("div",{class:"buttons"},s.map(([,r])=>r))]}function In(e,{operands:t,facts:n},s,i){let{scene:r,state:l,links:a,navigation:o,goTo:d}=i,[c,f]=[r.boxes[e],s??gs],u={...i,beside:c.name},h=l.notices.filter(m=>m.box===e),g=[...new Set(a.consumers(
e))],y=m=>p("li",{},Q(r.boxes[m].name,()=>d(m),c.name),` ${r.boxes[m].title}`);return[p("div",{class:"panel-head"},p("div",{},p("h2",{},c.title),ue(c.name)),p("button",{class:"close","aria-label":"Close",onclick:()=>o.select(null)},"\xD7")),h.map(({kind:m,text:x})=>p("p",{class:`notice ${m}`},x)),!s&&p("p",{class:"muted"},"To stay small, this report leaves out this node's reasons. The explorer in \
a notebook has them."),fn(e,u),f.copies.map(m=>ws(m,u)),f.results.map((m,x)=>ys(m,x===0,u)),t.length>0&&V("Operands",p("ol",{start:0},t.map(m=>vs(m,f,u)))),g.length>0&&V("Read by",ne(g,hs,y)),ks(e,u),Ge(u),n.length>0&&V("From the file",ot(n))]}function Pn(){let e=new Map(ORDER_SLOTS.first.map((r,l)=>[r,l])),[t,n]=[[],[]];function s(r){let a=[...Array(ORDER_SLOTS.count).keys()].find(c=>![...e.values()].includes(c));if(a!==void 0)return a;let o=[...e.keys()].find(c=>!r.has(c)),d=e.get(o);return e.delete(o),d}function i(r){return r?r===ORDER_SLOTS.plain?"order-plain":e.has(r)?`order-${e.get(r)}`:"order-other":"order-none"}return{classOf:i,
entries:()=>t,inUse:()=>n,update(r){let[l,a]=[new Uint32Array(r.orders.length),new Map];for(let o=0;o<r.tensorOrders.length;o++)l[r.tensorOrders[o]]++;r.orders.forEach(({key:o},d)=>{o&&l[d]&&a.set(o,(a.get(o)??0)+l[d])}),n=r.orders.filter((o,d)=>l[d]),t=[...a].map(([o,d])=>({key:o,count:d})).sort((o,d)=>d.count-o.count);for(let{key:o}of t){let d=o===ORDER_SLOTS.plain||e.has(o)?void 0:s(a);d!==void 0&&
e.set(o,d)}}}}var Dn=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var Fn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: clip; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer:fullscreen { border: 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { position: relative; flex: 1; min-width: 0; }
.source, .drawn { position: absolute; inset: 0; }
.drawn { display: flex; flex-direction: column; }
/* The drawing keeps its size behind the code, so that it can follow the selection. */
[data-view="Code"] .drawn { visibility: hidden; }
[data-view="Drawing"] .source, [data-panel="false"] aside { display: none; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 6px 10px; padding: 6px 12px; border-bottom: 1px solid var(--rule); }
.model { display: flex; flex: 1 0 170px; flex-wrap: wrap; align-items: center; gap: 2px 12px; min-width: 0; font-size: 11px; line-height: 1.3; overflow-wrap: anywhere; }
h1 { flex-basis: 100%; margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 5px; }
.total { display: grid; flex: auto; gap: 1px; min-width: clamp(88px, 10cqw, 168px); padding: 4px 8px 6px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { font-weight: 600; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: contents; font-size: 12px; }
.settings label { display: flex; align-items: center; gap: 6px; max-width: 100%; color: var(--muted); white-space: nowrap; }
.settings select { min-width: 0; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(select, input) { padding: 1px 4px; }
.history { display: grid; flex: none; gap: 4px; font-size: 12px; }
.history:has(> * + *) { grid-template-columns: auto auto; }
.history button { padding: 2px 5px; }
.history .full-screen { min-width: 28px; min-height: 23px; color: var(--muted); }
.full-screen span {
  display: block; width: 13px; height: 13px; margin: auto; border: 1.5px solid;
  mask: conic-gradient(at 5px 5px, transparent 75%, currentcolor 0) 0 0 / 8px 8px;
}
:fullscreen .full-screen { color: var(--accent); }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { max-height: 3em; overflow: auto; font-size: 12px; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; z-index: 2; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 7px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -7px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.views { display: flex; margin: -5px 6px -6px -4px; align-self: stretch; }
.views button { padding: 7px 9px 6px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 600; }
.views button[aria-selected="true"] { border-color: var(--accent); color: var(--ink); }
.search { position: relative; flex: 1; min-width: 110px; max-width: 320px; margin-right: auto; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 8px; z-index: 3; grid-template-columns: repeat(3, auto 1fr); gap: 3px 10px; max-width: calc(100% - 16px); max-height: calc(100% - 16px); margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dt { text-align: right; white-space: nowrap; }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.traffic .size-bar { background: var(--padding); }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 1100px) {
  .legend .hint { display: none; }
}

@container (max-width: 800px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .help { grid-template-columns: repeat(2, auto 1fr); }
}
`;var jn=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  :host(#explorer) main { overflow: visible; }
  .stage, [data-view="Drawing"] .drawn { display: contents; }
  main > *, .drawn > *, .source { flex: none; }
  .source { position: static; overflow: visible; }
  [data-view="Code"] .drawn { display: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  [data-view="Code"] aside { position: sticky; bottom: 0; z-index: 2; max-height: 45svh; background: var(--paper); box-shadow: 0 -2px 10px var(--shadow); }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .views { margin-block: 0; }
  .views button { padding-block: 3px; }
  .search { flex-basis: calc(100% - 150px); max-width: none; }
  .line-strip { scroll-margin: 90px 0 47svh; }
  .totals { flex-wrap: wrap; }
  .total { flex: 1 1 100px; }
  .help { grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, nav, .history, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper .code-line { position: static; break-inside: avoid; }
  .paper :is(.heading, .function) { break-after: avoid; }
  .paper .line-strip { display: none; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var Hn=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var Un=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { color: var(--ink); font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Gn=`/* The findings: above the code, or at the top of the side panel */

.findings { container: findings / inline-size; font-size: 12.5px; overflow-wrap: anywhere; }
.findings:empty { display: none; }
.source .findings { max-width: 1200px; padding: 8px 14px 4px; }
.findings p { margin: 4px 0; }
.findings .lead { margin: 0 0 6px; font-size: 13px; }
.findings .lead button { padding: 0 7px; font-size: 12px; }
.findings > :is(.note, .muted) { font-size: 11.5px; }
.findings > details > summary { margin-top: 2px; color: var(--accent); font-size: 12px; }
.findings details :is(section, details) { margin-top: 8px; }
.findings table { table-layout: auto; }
.findings :is(th, td) { position: static; padding-left: 0; background: none; white-space: normal; }

.recommendation { padding: 6px 0; border-top: 1px solid var(--rule); }
.recommendation .figure { font-size: 13.5px; font-variant-numeric: tabular-nums; }
.recommendation p { margin: 0; }
.recommendation .step { color: var(--muted); }
.recommendation .step b { color: var(--ink); font-weight: 550; }
.recommendation :is(.apply, .copyable) { margin: 4px 0 2px; }
.recommendation dd { font: inherit; }
.recommendation .apply { border-color: var(--accent); color: var(--accent); font-weight: 550; }

.copyable { display: flex; align-items: flex-start; gap: 6px; margin-top: 6px; padding: 3px 3px 3px 8px; border-radius: 6px; background: var(--raised); }
.copyable pre { flex: 1; min-width: 0; margin: 0; padding: 2px 0; }
.recommendation pre { max-height: 8.8em; overflow-y: auto; }
.copy-code { flex: none; padding: 0 7px; font-size: 11.5px; }

/* With room, a finding is one row: what it gains, why, and what to do. */
@container findings (min-width: 600px) {
  .recommendation { display: grid; grid-template-columns: 104px 1fr; gap: 12px; padding: 5px 0; }
  .recommendation .figure { font-size: 12.5px; text-align: right; }
  .recommendation p { display: inline; }
  .recommendation .cause::after { content: " "; }
  .recommendation > div:has(> .apply) { position: relative; min-height: 28px; padding-right: 140px; }
  .recommendation .apply { position: absolute; top: 0; right: 0; width: 130px; margin: 1px 0; padding-inline: 2px; font-size: 12px; }
  .recommendation .copyable:has(+ details:not([open])) { display: inline-flex; width: calc(100% - 68px); }
  .recommendation details:not([open]) { display: inline-block; margin-left: 6px; }
}
`;var Wn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(300px, 33%, 420px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var Vn=`/* The source view */

.source { overflow: auto; container: code / inline-size; background: var(--paper); }
.source:focus-visible { outline-width: 1px; }
.listing { --copies-width: 0px; --traffic-width: 0px; --time-width: 0px; --margin: calc(var(--copies-width) + var(--traffic-width) + var(--time-width)); padding-bottom: 12px; }
.listing section { border-top: 1px solid var(--rule); }
.listing section:has([aria-expanded="true"]) { padding-bottom: 6px; }

.code-line { display: flex; align-items: baseline; padding-right: 12px; font-size: 11.5px; line-height: 20px; }
.code-line > code { flex: 1; min-width: 0; padding-left: var(--indent); text-indent: calc(-1 * var(--indent)); font-size: 12px; line-height: 20px; white-space: pre-wrap; }
.code-line i, .code-line .comment { color: var(--muted); }
.code-line .keyword { color: var(--needs); }
.code-line .string { color: var(--good); }
.line-number { flex: none; width: 50px; padding-right: 12px; color: var(--muted); font: 11px/20px var(--mono); text-align: right; user-select: none; }
.code-line[data-place] { cursor: pointer; }
.code-line[data-place]:hover { background: var(--raised); }
.code-line.copying, .code-line.copying:hover { background: var(--copy-soft); }
.code-line.found { box-shadow: inset 3px 0 var(--accent); }
.code-line.selected, .code-line.selected:hover { background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); }

.margin { flex: none; min-width: var(--width); padding-left: 8px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; user-select: none; }
.margin b { font-weight: 650; }
.margin small { color: var(--muted); font-size: 10.5px; }
.margin.copies { --width: var(--copies-width); }
.margin.traffic { --width: var(--traffic-width); }
.margin.small { color: var(--muted); }
.margin.copies b { color: var(--copy); }
.margin.traffic b { color: var(--warn); }
.margin.time { --width: var(--time-width); background: linear-gradient(to left, var(--heat) var(--share, 0%), transparent 0) right bottom / calc(100% - 12px) 3px no-repeat; }

.code-line.heading { position: sticky; top: 0; z-index: 1; padding-block: 1px; border-top: 1px solid var(--rule); background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
.heading > :last-child { padding-left: 50px; }
.heading .margin, .margin.time:empty { background: none; text-transform: capitalize; }
.code-line.function { padding-block: 2px; }
.function button { position: relative; flex: 1; min-width: 0; padding: 0 0 0 50px; border: 0; background: none; color: var(--muted); text-align: left; overflow-wrap: anywhere; }
.function button::before { content: "\u25B8"; position: absolute; margin-left: -22px; }
.function [aria-expanded="true"]::before { content: "\u25BE"; }
.function button span { margin-right: 8px; }
.function button b { display: inline-block; color: var(--ink); font-size: 12px; font-weight: 600; }
.gap .link { color: var(--muted); font-family: inherit; }

.line-strip { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 6px; padding: 2px 12px 7px calc(50px + var(--margin)); background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); font-size: 11.5px; }
.line-strip > span { flex-basis: 100%; }
.line-strip > span:empty { display: none; }
.line-strip button:not(.link) { padding: 0 7px; font: 11px/17px var(--mono); overflow-wrap: anywhere; }
.line-strip [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }
.line-strip .link { margin-left: 6px; font: inherit; }

/* Beside the code, a card need not quote it. */
[data-view="Code"] .card :is([data-label="code"], [data-label="all"]) { display: none; }

/* Where there is no room beside the code, a line's figures stand under it. */
@container code (max-width: 560px) {
  .code-line { flex-wrap: wrap; padding-left: 44px; }
  .code-line > code, .function button { flex-basis: 100%; }
  .line-number { width: 44px; margin-left: -44px; padding-right: 8px; }
  .margin, .margin.time { order: 1; min-width: 0; padding: 0 10px 2px 0; background: none; }
  .margin:empty, .heading .margin, .margin.small, .code-line:has(+ .line-strip > span:not(:empty)) .margin { display: none; }
  .margin::before { color: var(--muted); }
  .margin.copies::before { content: "copies "; }
  .margin.traffic::before { content: "traffic "; }
  .margin.time::before { content: "time "; }
  .line-strip { padding-left: 44px; }
  .heading > :last-child, .function button { padding-left: 0; }
}
`;var Kn=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var qn=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function Yn(){let e=[qn,Fn,Dn,Vn,Wn,Gn,Un,Kn,Hn,jn];return p("style",{},[THEME_COLOURS,...e].join(""))}function Xn(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:i,vscodeThemeKind:r}=document.body.dataset,l=i?i==="false":r&&!r.includes("light");e.classList.toggle("dark",l??t.matches)}let s=new MutationObserver(n);return s.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{s.disconnect(),
t.removeEventListener("change",n)}}var Ze=()=>({count:0,bytes:0,seconds:null,isUnsized:!1});function Zn(e,t,n){let s=new Map(e.places.map((d,c)=>[d,c])),i=e.places.map(()=>new Set);for(let d of[e.own,e.inner])d.forEach((c,f)=>{i[c]?.add(f)});let r=e.places.map(()=>({copies:Ze(),traffic:Ze(),seconds:null,boxes:[]})),l={copies:new Map,traffic:new Map};for(let d of["copies","traffic"])for(let{box:c,bytes:f,line:u}of t[d]){l[d].set(c,(l[d].
get(c)??0)+(f??1));for(let h of[u?.source,u?.library_line].map(g=>s.get(g??""))){if(h===void 0)continue;let g=r[h][d];[g.count,g.bytes]=[g.count+1,g.bytes+(f??0)],g.isUnsized||=f===null,c!==null&&i[h].add(c)}}let a=new Map(n?.nodes.map(d=>[d.box,d.seconds])),o=[l.copies,l.traffic,a];return r.forEach((d,c)=>{d.boxes=[...i[c]].sort((f,u)=>o.reduce((h,g)=>h||(g.get(u)??0)-(g.get(f)??0),0)),n&&Object.
assign(d,zs(n.lines.places[e.places[c]]??{}))}),r}function zs({copies:e=0,traffic:t=0,seconds:n=0,...s}){let i=(r,l)=>{let[a,o]=[s[`${l}_bytes`]??0,s[`${l}_seconds`]||null];return{count:r,bytes:a,seconds:o,isUnsized:r>0&&!a}};return{copies:i(e,"copy"),traffic:i(t,"traffic"),seconds:n||null}}function Jn(e){let t=(s,i)=>s===null&&i===null?null:(s??0)+(i??0),n=(s,i)=>({count:s.count+i.count,bytes:s.bytes+
i.bytes,seconds:t(s.seconds,i.seconds),isUnsized:s.isUnsized||i.isUnsized});return{copies:e.map(s=>s.copies).reduce(n,Ze()),traffic:e.map(s=>s.traffic).reduce(n,Ze()),seconds:e.map(s=>s.seconds).reduce(t,null),boxes:[]}}var Qn=["copies","traffic","time"],[Rs,_s,Bs]=[7,6.6,18],Is=.02,Ps={copies:"The same elements written again in another order",traffic:"Other moves of data, such as cat, repeat, pad and casts. They are in no total of the copies",time:"The measured time of all the line's ops, with its copies and traffic"},to=({bytes:e,isUnsized:t})=>t&&!e?"size ?":(t?"\u2265 ":"")+J(e);function eo(e,t,n){let s=e.seconds===
null?"":`, ${ee(e.seconds)}`,i=`${e.count.toLocaleString("en")} ${e.count===1?t:n}`;return e.count>0&&`${i} (${to(e)}${s})`}function yt(e,t,n){let s=e.some(({traffic:o})=>o.count>0),i=Qn.filter(o=>({copies:!0,traffic:s,time:t})[o]);function r(o){let d=n&&o.seconds!==null?ee(o.seconds):to(o),c=o.count>1&&p("small",{},` in ${o.count.toLocaleString("en")}`);return o.count>0&&[p("b",{},d),c]}function l(o,d){
if(o!=="time")return p("span",{class:`margin ${o}`},d&&r(d[o]));let c=p("span",{class:"margin time"},d?.seconds?ee(d.seconds):null),f=(d?.seconds??0)/(t??1);return c.style.setProperty("--share",`${100*f}%`),c.classList.toggle("small",f<Is),c}function a(o){let d=e.reduce((c,f)=>Math.max(c,l(o,f).textContent.length),0);return i.includes(o)?Math.max(d,Rs)*_s+Bs:0}return{fit(o){for(let d of Qn)o.style.
setProperty(`--${d}-width`,`${a(d)}px`)},heading:()=>i.map(o=>p("span",{class:`margin ${o}`,title:Ps[o]},o)),cells:o=>i.map(d=>l(d,o)),sentence({copies:o,traffic:d,seconds:c}){if(!t)return"";let f=c&&t&&`its ops took ${ee(c)} (${fe(c/t)})`;return[...[eo(o,"copy","copies")||"No copies",eo(d,"other move","other moves")],f].filter(Boolean).join(" \xB7 ")}}}var Ds="and as assert async await break class continue def del elif else except finally for from if import in is lambda not or pass raise return try while with yield None True False",Fs=new RegExp(["(?<comment>#.*)",String.raw`(?<string>"{3}[^]*?(?:"{3}|$)|'{3}[^]*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,String.raw`(?<keyword>\b(?:${Ds.replaceAll(" ","|")})\b)`].join("|"),"g");function no(e){
let t=e.reduce((l,a)=>a.trim()?Math.min(l,a.search(/\S/)):l,1/0),n=e.map(l=>l.slice(t).replaceAll(`
`," ")).join(`
`),s=[[]],i=(l,a)=>{for(let[o,d]of l.split(`
`).entries())o>0&&s.push([]),d&&s[s.length-1].push([d,a])},r=0;for(let{0:l,index:a,groups:o={}}of n.matchAll(Fs))i(n.slice(r,a),""),i(l,Object.keys(o).find(d=>o[d])??""),r=a+l.length;return i(n.slice(r),""),s}var js=24,oo=2,Hs=3,Us=8,Gs=60,Ws=.05,ro=8,Vs="The file holds only the numbers of its source lines, so each shows the ops that it made.";function Ks(e){return e.style.setProperty("--indent",`${Math.min(Math.max(e.textContent.search(/\S/),0),16)+2}ch`),e}function so(e,{goTo:t,showDrawing:n}){let[s,i]=[p("div"),p("div",{class:"listing",role:"group","aria-label":"Lines"})],r=p("div",{class:"source",tabindex:0,
role:"region","aria-label":"Code"},s,i),l=null,a=[],o=yt([],null,!1),d=1/0,c=[],f=new Map,u=new Set,h=null,[g,y]=[-1,new Set],m=({lines:$})=>Jn($.map(([,,T])=>a[T]).filter(Boolean)),x=$=>!!($&&($.copies.count||$.traffic.count||($.seconds??0)>=d));function b(){l=e.code;let{functions:$}=l,T=new Map($.map(O=>[O,m(O)])),v=O=>{let{copies:P,traffic:K,seconds:X}=T.get(O)??m(O);return[-Number(O.isLibrary),
P.seconds??0,P.bytes,K.bytes,X??0]};c=$.toSorted((O,P)=>v(P).reduce((K,X,he)=>K||X-v(O)[he],0));let z=c.filter(({lines:O})=>O.some(([,,P])=>x(a[P]))),j=$.reduce((O,{lines:P})=>O+P.length,0)<=Gs?c:[c[0],...(z.length?z:c).slice(0,Us)];[f,u,g]=[new Map(j.map(O=>[O,!0])),new Set,-1]}let A=$=>[...Map.groupBy(a[$].boxes,T=>e.boxes[T].title)],C=([$,T])=>T.length>1?`${$} \xD7${T.length.toLocaleString("en")}`:
$;function F($){function T(O){let P=O[1].indexOf(h??-1),K=O[1].length>1?"Click again for the next of them":null,X=()=>t(O[1][(P+1)%O[1].length]);return p("button",{"aria-pressed":String(P>=0),title:K,onclick:X},C(O))}let v=A($).filter(([,O],P)=>P<ro||O.includes(h??-1)),z=[e.code.inner,e.code.own].map(O=>O[h??-1]).find(O=>O!==$),B=z===e.code.own[h??-1]?"called from":"leads to",j=()=>H(z??-1);return p(
"div",{class:"line-strip"},p("span",{class:"muted"},o.sentence(a[$])),v.map(T),a[z??-1]&&p("button",{class:"link",onclick:j},`${B} ${e.code.places[z??0]}`),p("button",{class:"link",onclick:n},"Show in the drawing"))}function S([$,T,v],z){let B=a[v],j=B?.boxes.length>0,O=[B?.copies.count&&"copying",j&&B.boxes.some(se=>y.has(se))&&"found"],P=j&&B.boxes.includes(h??-1),K=T===null?p("i",{},A(v).slice(
0,ro).map(C).join(", ")):z.map(([se,Be])=>Be?p("span",{class:Be},se):se);function X(){getSelection()?.toString()||(g=v,t(B.boxes[0]))}let he=se=>se.key==="Enter"&&!se.shiftKey&&!se.ctrlKey&&X(),_e={tabindex:-1,"data-place":e.code.places[v],onclick:X,onkeydown:he};return[p("div",{class:["code-line",...O,P&&"selected"].filter(Boolean).join(" "),...j&&_e},o.cells(B),p("span",{class:"line-number"},String(
$)),Ks(p("code",{},K))),P&&v===g&&F(v)]}function w({lines:$,isLibrary:T}){for(let O of $)(x(a[O[2]])||O[2]>=0&&O[2]===g)&&u.add(O);let v=$.some(O=>u.has(O)),z=$.map(O=>v?u.has(O):O[2]>=0),B=Math.max($.findIndex(([,O])=>/^\s*(async )?def /.test(O??"")),0),j=(O,P)=>P===B||z.slice(Math.max(P-oo,0),P+oo+1).includes(!0);return $.map((O,P)=>$.length<=js&&!T||j(O,P))}function k($){let{lines:T}=$,[v,z]=[no(
T.map(([,j])=>j??"")),w($)],B=[];for(let j=0;j<T.length;j++){let O=z.indexOf(!0,j),P=T.slice(j,O<0?T.length:O);if(P.length>=Hs){let X=p("button",{class:"link",onclick:()=>R(()=>P.map(he=>u.add(he)))},`${P.length} more lines`);B.push(p("div",{class:"code-line gap"},o.cells(),p("span",{class:"line-number"},"\u22EF"),X)),j+=P.length-1}else B.push(S(T[j],v[j]))}return B}function M($){let T=f.get($)??!1,
v=()=>R(()=>f.set($,!T)),z=[p("span",{},$.file),$.name&&p("b",{},$.name)].filter(Boolean),B=p("div",{class:"code-line function"},o.cells(T?void 0:m($)),p("button",{"aria-expanded":String(T),"aria-label":`${$.file} ${$.name}`,onclick:v},z));return p("section",{},B,T&&k($))}function _(){let $=c.some(({lines:v})=>v.some(([,z])=>z!==null)),T=(v,z)=>{let B=c.filter(O=>O.isLibrary===z),j=p("div",{class:"\
code-line heading"},o.heading(),p("span",{},v));return B.length>0&&p("div",{},j,B.map(M))};return[T($?"Your code":Vs,!1),T("In libraries",!0)]}let E=()=>i.querySelector(".code-line:has(+ .line-strip)"),D=()=>I(i,_());function R($){$(),D()}function H($){g=$;let T=c.find(({lines:z})=>$>=0&&z.some(B=>B[2]===$));T&&f.set(T,!0);let v=i.matches(":focus-within");D(),v&&(E()??r).focus({preventScroll:!0}),
G()}function G(){let[$,T]=[E(),r.getBoundingClientRect()];if(!$)return;if(getComputedStyle(r).overflowY==="visible")return $.nextElementSibling?.scrollIntoView({block:"nearest"});let[{top:v},{bottom:z}]=[$,$.nextElementSibling??$].map(B=>B.getBoundingClientRect());v<T.top+24?r.scrollTop+=v-T.top-T.height/3:v>T.bottom?r.scrollTop+=v-T.top-T.height/2:z>T.bottom&&(r.scrollTop+=z-T.bottom+8)}return r.
addEventListener("keydown",$=>{let T={ArrowDown:1,ArrowUp:-1}[$.key];if(!T||$.altKey||$.ctrlKey||$.metaKey||$.shiftKey)return;$.preventDefault();let v=[...i.querySelectorAll("[data-place]")];v[Math.max(v.indexOf($.target)+T,0)]?.focus()}),{element:r,above:s,focus:()=>r.focus({preventScroll:!0}),copy:()=>i.cloneNode(!0),update($,T,v){a=Zn(e.code,$,T),o=yt(a,T?.lines.total??null,v),o.fit(i),d=T?Ws*T.
lines.total:1/0,l!==e.code&&b(),D()},select($){if(h=$,$===null)return H(-1);let v=[g,e.code.inner[$],e.code.own[$]].find(z=>a[z]?.boxes.includes($));H(v??a.findIndex(({boxes:z})=>z.includes($)))},mark($){y=new Set($),l&&D()}}}var io=[.001,.003,.01,.03,.1,.3],ao=e=>io.filter(t=>e>=t).length,qs={of:e=>e.seconds,sum:e=>ee(Ae(e)),about:e=>`${e.change}, ${e.size}, ${ee(e.seconds)}`};function lo(e,{nodes:t,copies:n,total:s}){let i=n.filter(a=>a.seconds!==null&&a.box!==null),r=new Map(t.map(a=>[a.box,a]));function l(a){let o=a.map(c=>r.get(c)).filter(Boolean);if(o.every(c=>c.seconds===null))return o.length?{heat:0,text:"fused"}:
null;let d=Ae(o);return{heat:ao(d/s),text:`${ee(d)} \xB7 ${fe(d/s)}`}}return{...e,timeOf:l,scale:qs,copiesAt:Map.groupBy(i,a=>a.box),largestCopy:i.reduce((a,o)=>Math.max(a,o.seconds),1e-9)}}function co(){return p("div",{class:"legend heat-legend",hidden:!0},p("span",{class:"muted"},"Share of the kernels' time, at least"),io.map(e=>p("span",{},p("i",{"data-heat":ao(e)}),`${100*e}%`)),p("span",{class:"\
spacer"}),p("span",{class:"muted"},"Marks are the copies that ran"))}var Re=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>p("bdi",{},t(n)??"")}),vt=Re("Line",e=>e.source);function Je(e,t,n,s){let i=e.reduce((o,d)=>Math.max(o,d.seconds??0),1e-9);function r({seconds:o}){return o===null?p("span",{class:"muted"},"not run"):[p("span",{},ee(o)),He(o)]}let l=o=>o.seconds,a=({seconds:o})=>o===null?null:o/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:r,scale:()=>i,class:"size timed",width:"124px",falls:!0},{title:"Share",value:a,cell:o=>o.seconds!==null&&fe(a(o)),width:"62px",falls:!0},...s.filter(Boolean)]}}function po(e,t){return[...Map.groupBy(qe(e).filter(s=>s[t]),s=>s[t]).values()].map(s=>({...s[0],seconds:Ae(s),count:s.length}))}function uo(e,{nodes:t,copies:n,total:s},i){let r=t.filter(u=>u.seconds!==null),[l,a]=[po(r,"source"),po(
r,"module")],o={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},d=Re("Module",u=>u.module),c=Re("Slowest",u=>u.name),f=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:Je(n,s,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},Re("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:f,cell:u=>[pe(u.kind),f(u)],class:"kind",width:"120px"},l.length>0&&vt]),Nodes:Je(r,s,"No kernel ran.",[Re("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},a.length>0&&d,l.length>0&&vt]),...a.length>0&&{Modules:Je(a,s,"",[o,d,c])},...l.length>0&&{Lines:Je(l,s,"",[o,vt,c])},...i.Traffic&&{Traffic:i.Traffic},Tensors:i.Tensors,Notices:i.Notices}}function Ys(e){let t=(...n)=>p("span",{class:"row"},n);return[t(p("span",{class:"strategy"},"fastest"),e&&"measured"),t(p("b",{},e?.figure??"Find\u2026"),e?.range)]}function fo(e,{state:t,editable:n,act:s,onSwitch:i}){let[r,l]=[!0,!1],a=()=>t().time?.measured?.total?t().time.measured:null,o=()=>r?a():null;function d(m){r=m,i()}async function c(m){if(l)return;l=!0;let x=await s({action:m});l=!1,x&&
!r&&m==="measure"&&d(!0)}let f={key:"m",label:"Measure",title:"Measure this plan",run:()=>c("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>d(!1),isOn:()=>!o()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>d(!0),isOn:()=>!!o(),isEnabled:()=>!!a()}],h=()=>c(t().time.fastest?"fastest":"tune"),[g,y]=[p("button",{class:"total fastest",onclick:h}),co()];return{card:g,
legend:y,commands:[...t().time?.canMeasure&&n?[f]:[],...t().time&&(n||a())?u:[]],painted:m=>o()?lo(m,o()):m,tables:m=>o()?uo(e,o(),m):m,update(){let{fastest:m,canTune:x}=t().time??{};y.hidden=!o(),g.hidden=!m&&!x,g.title=m?Ke(m.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",g.setAttribute("aria-pressed",!!m?.isShown),I(g,Ys(m))}}}var Xs="button, a, summary, [role=button]",Zs=".apply, [data-once]";function mo(e){let t=null;function n(s){let i=s.target.closest(Xs);s.detail<=1?t=i:(i!==t||i?.matches(Zs))&&(s.preventDefault(),s.stopPropagation())}e.addEventListener("click",n,{capture:!0})}var Js=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]],Qs=["+","=","-","0"];function ho(e,t,n){let s=[...n.filter(({key:c})=>c).map(({key:c,title:f})=>[c,f]),...Js],i=p("dl",{class:"help",hidden:!0,onclick:()=>r()},s.map(([c,f])=>[p("dt",{},p("kbd",{},c)),p("dd",{},f)])),r=()=>i.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:r}],a=new Map;for(let c of l.
filter(({label:f})=>f)){let{key:f,label:u,title:h}=c,g={title:f?`${h} (${f})`:h,"aria-label":h,class:c.joins&&"joined"};a.set(c,p("button",{...g,onclick:()=>d(c)},u))}function o(){for(let[{isOn:c,isEnabled:f,isShown:u},h]of a)h.hidden=!(u?.()??!0),c&&h.setAttribute("aria-pressed",c()),h.disabled=!(f?.()??!0)}function d(c){(c.isEnabled?.()??!0)&&c.run(),o()}return e.setAttribute("aria-keyshortcuts",
[...l.flatMap(({key:c})=>c??[]),...Qs].join(" ")),e.addEventListener("keydown",c=>{let f=l.find(({key:h})=>h===c.key);if(!f||c.altKey||c.ctrlKey||c.metaKey||c.target.matches("input:not([type=range]), select, textarea"))return;let u=c.key==="Escape";if(u&&i.hidden)return d(f);c.preventDefault(),u?r():d(f)}),{element:p("nav",{},t.element,[...a.values()]),help:i,update:o}}var ei="button, input, select, a, summary, [tabindex]",St=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),go=(e,t)=>[...e.querySelectorAll(ei)].filter(n=>St(n)===t),kt=e=>!e.disabled&&e.checkVisibility({visibilityProperty:!0});function xo(e,t){let n=null;function s(){if(!n||kt(n.control)||!e.isConnected)return;let{control:r,identity:l,rank:a}=n,o=go(e,l)[a];
o&&kt(o)&&o.focus({preventScroll:!0}),o?.matches(":focus")?r.selectionStart!=null&&o.setSelectionRange(r.selectionStart,r.selectionEnd):t()}e.addEventListener("focusin",({target:r})=>{let l=St(r);n={control:r,identity:l,rank:go(e,l).indexOf(r)}}),e.addEventListener("focusout",({target:r})=>queueMicrotask(()=>{n?.control===r&&kt(r)&&e.getRootNode().activeElement!==r&&(n=null)}));let i=new MutationObserver(
s);return i.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>i.disconnect()}function $t(e,t){let n=a=>{let o=new Map;return new Map([...a].map(d=>{let c=St(d);return o.set(c,(o.get(c)??0)+1),[`${c} ${o.get(c)}`,d]}))},s=(a,o,d)=>{for(let[c,f]of n(e.querySelectorAll(o)))a.has(c)&&d(f,a.get(c))},[i,r]=["summary","input:not([type])"].map(a=>n(e.querySelectorAll(a))),{scrollTop:l}=e;
t(),s(i,"summary",({parentElement:a},{parentElement:o})=>{a.open||=o.open,a.open&&a.dispatchEvent(new Event("toggle"))}),s(r,"input:not([type])",(a,o)=>{o.value!==o.defaultValue&&(a.value=o.value)}),e.scrollTop=l}var ti=7e3,ni=150,oi=600,ri="Waiting for the kernel. If it has been restarted, run this cell again.";function bo({notices:e},t,n){if(!e.length)return null;let s=Object.keys(xe),i=s.map(a=>e.find(o=>o.kind===a)).find(Boolean),r=s.map(a=>{let o=e.filter(c=>c.kind===a).length,d=`${o.toLocaleString("en")} ${xe[a][+(o>1)]}`;return o>0&&p("button",{class:`flag ${a}`,onclick:n},d)}),l=i.box!==null&&p("bu\
tton",{class:"link",onclick:()=>t(i.box)},"show");return p("div",{class:`banner notice ${i.kind}`},r,p("span",{title:i.text},i.text),l)}function wo(){let e=p("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(i,r=!1){clearTimeout(t),I(e,i).hidden=!i,e.classList.toggle("error",r),i&&!r&&(t=setTimeout(()=>n(""),ti))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function yo(e,t){let n=p("span"),s=p("button",{onclick:()=>t({action:"stop"})},"Stop"),i=p("div",{class:"message working",role:"progressbar",hidden:!0},n,s),r=0;async function l(a){r++===0&&(n.textContent=ri),e.setAttribute("aria-busy",!0);let o=[setTimeout(()=>e.classList.add("slow"),ni),setTimeout(()=>i.removeAttribute("hidden"),oi)],d=await t(a,c=>I(n,`${c}\u2026`));return o.forEach(
clearTimeout),e.setAttribute("aria-busy",--r>0),r===0&&(e.classList.remove("slow"),i.hidden=!0),d}return{element:i,ask:l}}var Mt={across:18,aboveBox:16,belowBox:7},si=6,ii=e=>e.reduce((t,n)=>t+n,0)/e.length;function ai(e,t){for(let s of e)s.rank=["box","bundle"].includes(s.item.kind)?1:0;for(let{tail:s,head:i}of t)e[i].rank=Math.max(e[i].rank,e[s].rank+1);let n=e.reduce((s,i)=>Math.max(s,i.item.kind==="leave"?0:i.rank),0)+1;for(let[s,i]of e.entries()){let r=a=>Math.min(...t.filter(o=>o.tail===a).map(({head:o})=>e[o].
rank)),l=t.filter(({tail:a})=>a===s);if(i.item.kind==="leave")i.rank=n;else if(i.item.kind==="stub")i.rank=r(s)-1;else if(i.rank===1&&l.length===1&&!t.some(({head:a})=>a===s)){let a=r(l[0].head);Number.isFinite(a)&&a%2&&([i.rank,e[l[0].head].rank]=[a-2,a-1])}}}function li(e,t){let n=[],s=0;for(let i of e)for(i.slot=s+i.width/2,s+=i.width+Mt.across,n.push({cells:[i],weight:i.weight,shift:t(i)-i.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[r,l]=n.splice(-2),a=r.weight+l.weight,o=(r.shift*r.weight+l.shift*l.weight)/a;n.push({cells:[...r.cells,...l.cells],weight:a,shift:o})}for(let{cells:i,shift:r}of n)for(let l of i)l.x=l.slot+r}function ci(e,t){let n=e[t].filter(i=>i.item),s=e.item&&n.length?n:e[t];return s.length?ii(s.map(({x:i})=>i)):e.x}function vo(e,t){let n=c=>({x:0,above:[],below:[],
width:2,weight:1,...c}),s=e.map(c=>n({item:c,width:c.size[0],weight:1e3}));ai(s,t);let i=t.map(({tail:c,head:f})=>{let u=[s[c]];for(let h=s[c].rank+1;h<s[f].rank;h++)u.push(n({rank:h}));u.push(s[f]);for(let[h,g]of u.slice(1).entries())g.above.push(u[h]),u[h].below.push(g);return u}),r=[];for(let c of new Set([...s,...i.flat()]))r[c.rank]=[...r[c.rank]??[],c];let l=r.filter(Boolean);for(let c=0;c<=
si;c++){let f=c%2?"below":"above";for(let u of c%2?l.toReversed():l){let h=new Map(u.map(g=>[g,ci(g,f)]));li(u.sort((g,y)=>h.get(g)-h.get(y)),g=>h.get(g))}}let a=l.flat(),o=a.reduce((c,{x:f,width:u})=>Math.min(c,f-u/2),1/0),d=0;for(let c of l){let f=c.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);d+=c===l[0]?0:c[0].rank%2?Mt.aboveBox:Mt.belowBox;for(let u of c)Object.assign(u,{x:Math.round(u.x-
o),y:d+f/2,reach:(u.item?.size[1]??f)/2});d+=f}return{size:[a.reduce((c,{x:f,width:u})=>Math.max(c,f+u/2),0),d],items:s.map(({item:c,x:f,y:u})=>({...c,at:[f,u]})),edges:t.map((c,f)=>({...c,curve:di(i[f])}))}}function di(e){let t=(r,l)=>r.x+Math.max(Math.min(l.x-r.x,r.width/3),-r.width/3),[n,s]=[e[0],e.at(-1)],i=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:r,y:l,reach:a})=>[[r,l-a],[r,l+a]]),
[t(s,e.at(-2)),s.y-s.reach]];return i.flatMap(([r,l],a)=>{if(!a)return[[r,l]];let[o,d]=i[a-1];return[[o,(d+l)/2],[r,(d+l)/2],[r,l]]})}var Tt=7,ko=4,pi=8,ui=[184,44],So={character:6.4,height:18};function Et(e,t){function n(i,r,l){if(!r)return{item:{kind:"box",box:i,size:e.boxes[i].size},boxes:[i],reads:t.reads[i]};let a=new Set;for(let o of r.boxes)for(let d of t.reads[o])l[t.writers[d]]!==r&&a.add(d);return{item:{kind:"bundle",bundle:r,size:ui},boxes:r.boxes,reads:[...a]}}function s(i,r,l){let[a,o,d]=[[],[],new Map],c=x=>a.push(
x)-1,f=(x,b)=>c({...b,label:x,size:[x.length*So.character+14,So.height]}),[u,h]=[r[0].enters,r.at(-1).leaves],g=new Set([h,...i.flatMap(({reads:x})=>x)]),y=x=>r[0].boxes[0]<=x&&x<=r.at(-1).boxes.at(-1),m=x=>x!==u&&x!==h&&t.readers[x].length>pi;u!==null&&d.set(u,c({kind:"enter",tensor:u,size:[1,1]}));for(let{item:x,boxes:b,reads:A}of i){let C=c(x),[F,S]=[0,0];for(let w of A)m(w)&&d.delete(w),!d.has(
w)&&(F++<ko||!x.bundle)&&d.set(w,f(`\u2191 ${Se(e.tensors[w].name)}`,{kind:"stub",tensor:w})),d.has(w)&&o.push({tail:d.get(w),head:C,tensor:w,to:x.box??-1});for(let w of b.flatMap(k=>e.boxes[k].writes)){let k=t.readers[w].filter(E=>!x.bundle||l[E]!==x.bundle);if(x.bundle&&(!k.length||!g.has(w)&&S++>=ko))continue;d.set(w,c({kind:"tensor",tensor:w,size:e.tensors[w].size})),o.push({tail:C,head:d.get(
w),tensor:w});let M=w===h?[]:k.filter(E=>m(w)||!y(E));if(!M.length)continue;let _=`\u2193 ${M.length} later ${M.length===1?"use":"uses"}`;o.push({tail:d.get(w),head:f(_,{kind:"onward",tensor:w,box:M[0]}),tensor:w})}}return d.has(h)&&o.push({tail:d.get(h),head:c({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:r.length===1&&!i.some(({item:x})=>x.bundle)?r[0].title:"",backward:r[0].backward,...vo(
a,o)}}return i=>{let r=new Array(e.boxes.length).fill(null);for(let u of i)for(let h of u.boxes)r[h]=u;let l=[],[a,o,d,c]=[[],[],[],null],f=()=>{o.length&&l.push(s(o,a,r)),[a,o]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!c&&!h.some(g=>r[g])){f(),u.items||Object.assign(u,s(h.map(g=>n(g)),[u],r)),l.push(u);continue}!c&&a.length&&a[0].backward!==u.backward&&f(),a.push(u);for(let g of h)c=r[g]??
c,c&&e.boxes[g].kind==="output"?d.push(n(g)):r[g]?g===c.boxes.at(-1)&&(o.push(n(g,c,r),...d),[d,c]=[[],null]):o.push(n(g));!c&&o.length>=Tt&&f()}return f(),l}}var Qe={x:18,top:24,bottom:4},we={row:12,column:44},fi=220,mi=700,hi=1.7,Y=10,$o=e=>Math.max(e.size[0]+2*Qe.x,fi),be=e=>e.size[1]+Qe.top+Qe.bottom+(Ot(e,"leave")?0:10),Ot=(e,t)=>e.items.find(n=>n.kind===t);function gi(e){let t=e.reduce((a,o)=>a+be(o)+we.row,0),n=e.reduce((a,o)=>a+($o(o)+we.column)*(be(o)+we.row),0),s=e.reduce((a,o)=>Math.max(a,be(o)),0),i=t<=mi?t:Math.max(s,Math.sqrt(n/hi)),r=[],l=1/0;
for(let a of e)l+be(a)/2>i&&(r.push([]),l=0),r.at(-1).push(a),l+=be(a)+we.row;return r}function xi(e,t){let[n,s]=[Ot(e.segment,"leave"),Ot(t.segment,"enter")];if(!n||!s)return null;let[i,r]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,a]=[t.origin[0]+s.at[0],t.origin[1]+s.at[1]],o=(r+a)/2,[d,c,f]=[e.y+e.height+14,t.x-we.column/2,t.y-14],u=e.x===t.x?`M${i} ${r}C${i} ${o} ${l} ${o} ${l} ${a}`:`M${i}\
 ${r}V${d-Y}q0 ${Y} ${Y} ${Y}H${c-Y}q${Y} 0 ${Y} ${-Y}V${f+Y}q0 ${-Y} ${Y} ${-Y}H${l-Y}q${Y} 0 ${Y} ${Y}V${a}`;return{tensor:s.tensor,path:u,wraps:e.x!==t.x}}function Mo(e){let t=[],n={width:0,height:0},s=0;for(let l of gi(e)){let a=l.reduce((d,c)=>Math.max(d,$o(c)),0),o=20;for(let d of l){let c=[s+Math.round((a-d.size[0])/2),o+Qe.top];t.push({segment:d,x:s,y:o,width:a,height:be(d),origin:c}),o+=be(
d)+we.row}n.width=s+a,n.height=Math.max(n.height,o+10),s+=a+we.column}let i=[];for(let l of t)for(let{kind:a,box:o,bundle:d,at:c}of l.segment.items){let f={frame:l,x:l.origin[0]+c[0],y:l.origin[1]+c[1],isFolded:!!d};for(let u of a==="box"?[o]:d?.boxes??[])i[u]=f}let r=t.slice(1).map((l,a)=>xi(t[a],l));return{frames:t,connectors:r.filter(Boolean),places:i,size:n}}var To={width:132,height:96};function Eo(e){let[t,n,s]=[N("path",{class:"land"}),N("path",{class:"dots"}),N("rect",{class:"lens"})],i=N("svg",{class:"minimap","aria-hidden":"true",onpointerdown:a,onpointermove:a},t,n,s),[r,l]=[null,null];function a(o){if(!o.buttons)return;let d=i.getBoundingClientRect();e({x:(o.clientX-d.left)/d.width*r.width,y:(o.clientY-d.top)/d.height*r.height})}return{element:i,
draw(o){({size:r,places:l}=o);let d=Math.min(To.width/r.width,To.height/r.height);i.setAttribute("width",r.width*d),i.setAttribute("height",r.height*d),i.setAttribute("viewBox",`0 0 ${r.width} ${r.height}`);let c=o.frames.map(({x:f,y:u,width:h,height:g})=>`M${f} ${u}h${h}v${g}h${-h}z`);t.setAttribute("d",c.join(""))},paint({copiesAt:o}){let c=[...new Set([...o.keys()].map(f=>l[f]))].map(({x:f,y:u})=>`\
M${f} ${u}h0`).join("");c!==n.getAttribute("d")&&n.setAttribute("d",c)},show(o){for(let[d,c]of Object.entries(o))s.setAttribute(d,c);i.classList.toggle("hidden",o.width>=r.width&&o.height>=r.height)}}}var bi=6.1,wi=1.05,yi=14,Oo=["selected","needs","has","traced","found"];function vi(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function ki(e){let[t,n]=e.at(-1),[s,i]=e.findLast(([a,o])=>a!==t||o!==n)??[t,n-1],r=Math.atan2(n-i,t-s),l=a=>`${t-7*Math.cos(r+a)} ${n-7*Math.sin(r+a)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function Lt(e,t,n,...s){let[i,r]=e.size,l=N("rect",{x:-i/2,y:-r/
2,width:i,height:r,rx:n});return N("g",{transform:`translate(${e.at.join(" ")})`,...t},l,s)}function Si(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return Lt(e,n,t.kind==="input"||t.kind==="output"?18:6,N("text",{class:"title",y:-2},t.label),N("text",{class:"name",y:11},Se(t.name)),N("title",{},`${t.title}
${t.name}`))}function $i(e,t,n,{scale:s,largestCopy:i}){let[[r,l],[a,o]]=[t.at,t.size],d=!1,c=n.map(f=>{let u=e.edges.find(({tensor:b,to:A})=>b===f.tensor&&A===f.box),h={in:[r+a/2,l],inside:[r-a/2,l],after:[r,l+o/2+3],before:u?.curve.at(-1)},[g,y]=h[f.where]??h.in;d||=f.where==="before"&&g>r+4;let m=Math.max(12*Math.sqrt(s.of(f)/i),4),x=Fe(f.kind,g,f.where==="before"?y-4:y,m);return N("path",{class:`\
mark ${f.kind}`,d:x},N("title",{},s.about(f)))});return N("g",{class:"copies","data-box":t.box},c,Co(t,n,s,d))}function Co(e,t,n,s){let[[i,r],[l,a]]=[e.at,e.size],o=n.sum(t),d=e.bundle?`${o} in ${t.length}`:o,c=d.length*bi+9,[f,u]=[s?i-l/2-4:i+l/2-c+4,r-a/2-9];return[N("rect",{class:"badge",x:f,y:u,width:c,height:14,rx:4}),N("text",{class:"badge-text",x:f+c/2,y:u+10.5},d)]}var Mi=12;function Ti(e,t){
let{bundle:n,size:s}=e,i=n.within?.length<=Mi?` in ${n.within}`:"",r=a=>{a.stopPropagation(),t(n)},l=Lt(e,{class:"box bundle","data-group":n.title,onclick:r},6,N("text",{class:"title",y:-2},n.label),N("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${i}`),N("title",{},`${n.title}
Click to unfold`));return l.prepend(N("rect",{class:"under",x:4-s[0]/2,y:4-s[1]/2,width:s[0],height:s[1],rx:6})),l}function Ei(e){return!e||e.growth<wi?null:N("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function Oi(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function Ct(e,t){let n=[];if(e.size>0)for(let s of t)e.has(s)&&n.push(e.get(s));return n}function At(e,t,n,s){let{segment:i}=e,r=i.edges.map(h=>{let g=N("path",{class:"line",d:vi(h.curve)}),y=h.to!==void 0&&N("path",{class:"head",d:ki(h.curve)});return{tensor:h.tensor,element:N("g",{},g,y)}}),l=i.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?Ti(h,s):Si(h,t.boxes[h.box])})),a=i.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let g=t.tensors[h.tensor],y=N("text",{y:3.6},h.label),x={"data-box":h.box??n[h.tensor],"data-tensor":g.name,"data-jump":h.kind!=="tensor"},b=Lt(h,x,9,y,N("title"));return{item:h,tensor:g,text:y,element:b}}),o=N(
"g"),d=[r,l,a].map(h=>h.map(g=>g.element)),c=N("g",{transform:`translate(${e.origin.join(" ")})`},d,o);function f(h,g){let{item:y,tensor:m,text:x,element:b}=h,A=g.orderOf(y.tensor),C=g.changed.has(y.tensor),F=[g.pinned.has(y.tensor)&&"pinned",C&&"changed",C&&g.flashes&&"flash"].filter(Boolean),S=[g.changed.get(y.tensor),g.ambiguous.has(y.tensor),g.padded.get(y.tensor)],w=JSON.stringify([A,g.classOf(
y.tensor),F,S]);if(w===h.look)return;h.look=w,b.lastChild.textContent=[m.name,m.type,g.changed.get(y.tensor)].filter(Boolean).join(`
`),b.setAttribute("class",["pill",y.kind,g.classOf(y.tensor),...F].join(" "));let k=C?Math.min(Math.abs(n[y.tensor]-g.editedBox)*yi,700):0;b.style.setProperty("--delay",`${k}ms`),y.kind==="tensor"&&I(x,N("tspan",{},m.shape),A.letters&&N("tspan",{class:"letters",dx:6},A.letters),A.digits&&N("tspan",{class:A.letters?"digits":"letters",dx:6},A.digits),g.ambiguous.has(y.tensor)&&N("tspan",{class:"lett\
ers"},"*"),Ei(g.padded.get(y.tensor)))}function u({item:h,members:g,label:y,element:m},x){let[b,A]=[Ct(x.copiesAt,g).flat(),Ct(x.flags,g)],C=Object.keys(Le).find(w=>A.includes(w));for(let w in Le)m.classList.toggle(w,w===C);m.classList.toggle("pruned",g.every(w=>x.pruned.has(w))),m.classList.toggle("moves",b.some(w=>h.bundle||w.where.startsWith("in")));let[F,S]=[m.querySelector(".title"),(Le[C]??"")+
y];return F.textContent!==S&&(F.textContent=S),Oi(m,x.timeOf?.(g)),b.length?h.bundle?Co(h,b,x.scale):$i(i,h,b,x):null}return{element:c,paint(h){for(let{tensor:y,element:m}of r)je(m,`edge ${h.classOf(y)}`);for(let y of a)f(y,h);let g=N("g",{},l.map(y=>u(y,h)));g.isEqualNode(o)||o.replaceChildren(...g.childNodes)},highlight(h){for(let{members:g,element:y}of l){let m=Ct(h.marks,g),x=Oo.find(b=>m.includes(
b));for(let b of Oo)y.classList.toggle(b,b===x)}}}}var Lo={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function Ao(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function No(e,{onChange:t}){let[n,s]=[null,null],[i,r,l]=[0,0,1],a=!1,o=new Map,d=!1,c=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function f(){let[S,w]=[e.clientWidth,e.clientHeight];i=Math.min(Math.max(i,60-n.width*
l),S-60),r=Math.min(Math.max(r,60-n.height*l),w-60),t({x:i,y:r,scale:l},{x:-i/l,y:-r/l,width:S/l,height:w/l})}function u(S,w=l){l=w,i=Ao(S.x*l,n.width*l,e.clientWidth),r=Ao(S.y*l,n.height*l,e.clientHeight),f()}function h(S,w=e.clientWidth/2,k=e.clientHeight/2){let M=Math.min(Math.max(l*S,c()*.7),2.5);i=w-(w-i)*M/l,r=k-(k-r)*M/l,l=M,f()}function g(S,w){i+=S,r+=w,f()}let y=()=>u({x:n.width/2,y:n.height/
2},c());function m(S){let[w,k]=[i+S.x*l,r+S.y*l];return w<64||w>e.clientWidth-64||k<16||k>e.clientHeight-48}function x(){if(c()>=.7)return y();l=.9,i=Math.max((e.clientWidth-n.width*l)/2,16),r=0,m(s)?u(s):f()}function b(S){let w=S.ctrlKey||S.metaKey;if(!w&&!e.matches(":focus-within"))return;S.preventDefault();let k=S.deltaMode?16:1,M=e.getBoundingClientRect(),_=Math.max(-40,Math.min(40,S.deltaY*k));
w?h(Math.exp(-_/130),S.clientX-M.left,S.clientY-M.top):g(-S.deltaX*k,-S.deltaY*k)}function A(){let[S,w=S]=o.values(),k=Math.hypot(S.x-w.x,S.y-w.y);return{x:(S.x+w.x)/2,y:(S.y+w.y)/2,span:k}}function C(S){S.buttons||o.delete(S.pointerId);let[w,k]=[o.get(S.pointerId),{x:S.clientX,y:S.clientY}];if(!w||!d&&Math.hypot(k.x-w.x,k.y-w.y)<4)return;e.setPointerCapture(S.pointerId),d=!0;let M=A();o.set(S.pointerId,
k);let[_,E]=[A(),e.getBoundingClientRect()];g(_.x-M.x,_.y-M.y),M.span&&_.span&&h(_.span/M.span,_.x-E.left,_.y-E.top)}e.addEventListener("wheel",b,{passive:!1}),e.addEventListener("pointerdown",S=>{S.isPrimary&&(o.clear(),d=!1),S.button===0&&o.set(S.pointerId,{x:S.clientX,y:S.clientY})}),e.addEventListener("pointermove",C);for(let S of["pointerup","pointercancel"])e.addEventListener(S,w=>o.delete(w.
pointerId));e.addEventListener("click",S=>d&&S.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",S=>{if(!(S.ctrlKey||S.metaKey)){if(S.key in Lo)g(...Lo[S.key]);else if(S.key==="+"||S.key==="=")h(1.3);else if(S.key==="-")h(1/1.3);else if(S.key==="0")y();else return;S.preventDefault()}});let F=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(a?f():x(),a=!0)});return F.observe(
e),{fit:y,zoom:h,centreOn:u,reveal(S,w){(!w||m(S))&&u(S,w?l:Math.max(l,.9))},setDrawing(S,w,k){[n,s]=[S,w??{x:0,y:0}],a&&(k?g((k.x-w.x)*l,(k.y-w.y)*l):x())},dispose:()=>F.disconnect()}}var zo=3e3,Ro=12e3,Ci=.42,Li=6.2;function Ai({items:e}){let{box:t,bundle:n}=e.find(({kind:s})=>s==="box"||s==="bundle");return n?.boxes[0]??t}function Ni({segment:e,x:t,y:n,width:s,height:i},r,l){let[a,o]=[Math.floor((s-44)/Li),e.title||(r?.title??"")],d=o.length>a?`\u2026${o.slice(1-a)}`:o,c=u=>{u.stopPropagation(),l(r,Ai(e))},f=r&&N("g",{class:"fold",transform:`translate(${t+s-14} ${n+13})`,onclick:c},
N("circle",{r:8}),N("path",{d:"M-4 0h8"}),N("title",{},`Fold ${r.title}`));return{outline:N("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:s,height:i,rx:10}),title:[N("text",{class:"frame-title",x:t+10,y:n+15},d),f]}}function zi(e,t){let[n,s]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+s&&e.y+e.height>t.y-s}var et=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function _o(e,t,{groupOf:n,onSelect:s,onJump:i,onOpen:r,onFold:l}){let[a,o,d]=[N("g"),N("g"),new Map],c=p("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},N("svg",{width:"100%",height:"100%"},o)),[f,u,h,g,y]=[null,new Map,[],null,{marks:new Map}],m=null;function x(w){for(let[k,M]of d)w.has(k)||(M.element.remove(),d.delete(k));for(let k of w){
if(d.has(k))continue;let M=At(k,e,t.writers,r);g&&M.paint({...g,flashes:!1}),M.highlight(y),a.append(M.element),d.set(k,M)}}let b=Eo(w=>A.centreOn(w)),A=No(c,{onChange({x:w,y:k,scale:M},_){o.setAttribute("transform",`translate(${w} ${k}) scale(${M})`),c.classList.toggle("far",M<Ci),m=_,b.show(_);let E=f.frames.filter(D=>zi(D,_));c.classList.toggle("outlines-only",et(E)>zo),x(new Set(et(E)>zo?[]:E))}});
function C(){for(let{element:k,tensor:M,wraps:_}of h)je(k,`edge ${g.classOf(M)} ${_?"wraps":""}`);let w=new Set([...g.copiesAt.keys()].map(k=>f.places[k].frame));for(let[k,{outline:M}]of u)M.classList.toggle("copying",w.has(k));for(let k of d.values())k.paint(g);b.paint(g)}c.addEventListener("click",w=>{let k=w.target.closest("[data-box]");(k&&(k.hasAttribute("data-jump")||c.classList.contains("fa\
r"))?i:s)(k&&Number(k.dataset.box))});let F=(w,k,M)=>p("button",{title:k,"aria-label":k,onclick:M},w),S=p("div",{class:"zoom"},F("+","Zoom in",()=>A.zoom(1.4)),F("\u2212","Zoom out",()=>A.zoom(1/1.4)),F("Fit","Fit the whole graph",A.fit));return{element:p("div",{class:"drawing"},c,b.element,S),focus:()=>c.focus({preventScroll:!0}),isFolded:w=>f.places[w].isFolded,reveal:(w,k)=>A.reveal(f.places[w],
k),dispose:A.dispose,middleBox(){let w=({x:M,y:_})=>Math.hypot(M-m.x-m.width/2,_-m.y-m.height/2),{places:k}=f;return k.reduce((M,_,E)=>m&&w(_)<w(k[M])?E:M,0)},show(w,k,M=k){let _=k===void 0?null:f.places[M];f=Mo(w),u=new Map(f.frames.map(R=>[R,Ni(R,n(R.segment),l)])),h=f.connectors.map(R=>({...R,element:N("g",{},N("path",{class:"line",d:R.path}))})),x(new Set);let[E,D]=["outline","title"].map(R=>[
...u.values()].map(H=>H[R]));I(o,E,h.map(({element:R})=>R),D,a),b.draw(f),g&&C(),A.setDrawing(f.size,f.places[k??0],_)},paint(w){g=w,g&&C()},highlight(w){y=w,c.classList.toggle("dimmed",!!w.dims);for(let k of d.values())k.highlight(y)},inFrames(w){return et(f.frames)>Ro?null:w(f.frames.map(k=>{let[{outline:M,title:_},E]=[u.get(k),At(k,e,t.writers,r)];return E.paint({...g,flashes:!1}),{frame:k,elements:[
M,_[0],E.element]}}))},whole(w){if(et(f.frames)>Ro)return null;c.classList.remove("far","outlines-only"),x(new Set(f.frames));let k=w(o,f.size,getComputedStyle(c).backgroundColor);return A.zoom(1),k}}}var Ri=1500,_i=300,Bi=2;function Nt(e,t){let n=e.groups.map(m=>({...m,label:Se(m.title)}));for(let m of n)m.depth=m.parent===null?0:n[m.parent].depth+1;let s=n.map(({title:m,first:x,depth:b})=>[b,m,e.boxes[x].name].join()),i=n.reduce((m,x)=>Math.max(m,x.depth+1),0),r=m=>e.boxes[m].kind!=="input"&&e.boxes[m].kind!=="output",l=({first:m,last:x})=>ke(m,x+1).filter(r),a=m=>r(m)?n.filter(({first:x,last:b})=>x<=
m&&m<=b):[],[o,d,c]=[new Set,i,null];function f(){let m=[];for(let{id:x,parent:b}of n)m[x]=b!==null&&(m[b]||o.has(b));return n.filter(({id:x})=>o.has(x)&&!m[x]).map(x=>({...x,within:n[x.parent]?.label,boxes:l(x)}))}function u(){let m=[[]],x=0;for(let{boxes:A}of e.segments){x>=Tt&&(m.push([]),x=0);for(let C of A)c.has(C)?(m.push([]),x++):r(C)&&m.at(-1).push(C)}let b="no copies";return m.filter(A=>A.
length>=Bi).map(A=>({title:b,label:b,boxes:A}))}let h=()=>c?u():f(),g=()=>h().reduce((m,{boxes:x})=>m-x.length+1,e.boxes.length);function y(m){[d,c]=[Math.min(Math.max(m,0),i),null];let x=m<=i;o=new Set(n.filter(b=>b.depth>=d||b.isFusion&&x).map(({id:b})=>b))}if(y(i),g()>Ri)for(;d>0&&g()>_i;)y(d-1);return{bundles:h,around:a,canFold:n.length>0,isNearCopies:()=>c!==null,changeDepth(m){let x=g();do y(
d+m);while(g()===x&&d>0&&d<i);m>0&&g()===x&&y(i+1)},memento:()=>({depth:d,folded:new Set([...o].map(m=>s[m])),nearCopies:c}),resume(m,x){d=Math.min(m.depth,i+1),o=new Set(n.filter(({id:b})=>m.folded.has(s[b])).map(({id:b})=>b)),c=m.nearCopies&&new Set([...m.nearCopies].map(x))},fold(m){c=null,o.add(m.id)},open(m){if(c)for(let x of m.boxes)c.add(x);else o.delete(m.id)},reveal(m){if(c)c.add(m);else for(let{
id:x}of a(m))o.delete(x)},keepNear(m){c=m&&new Set(m.flatMap(x=>[x,...t.producers(x),...t.consumers(x)]))}}}function Bo(e,t,n){let[s,i]=[Nt(e,t),Et(e,t)],r=_o(e,t,{groupOf:h,onSelect:m,onJump:b,onOpen:A,onFold:C}),[l,a,o,d,c]=[null,null,null,[],[]],[f,u]=[!1,null];function h({items:v}){let B=v.flatMap(({kind:O,box:P,bundle:K})=>O==="box"?[P]:K?[K.boxes[0],K.boxes.at(-1)]:[]).filter(O=>!["input","output"].includes(e.boxes[O].kind)),j=({id:O})=>v.some(({bundle:P})=>P?.id===O);return B.length&&!s.isNearCopies()?
s.around(B[0]).findLast(O=>O.last>=B.at(-1)&&!j(O)):void 0}let g=(v,z)=>r.show(i(s.bundles()),v,z);function y(){let v=o&&a!==null?t.reach(a,t[o]):[],z=[["found",c],["traced",v],["has",d[0]??[]],["needs",d[1]??[]],["selected",[a]]],B=new Map(z.flatMap(([j,O])=>[...O].map(P=>[P,j])));r.highlight({marks:B,dims:o&&a!==null||f})}function m(v){[a,d,o]=[v,[],v===null?null:o],f=!1,y(),n(v)}function x(v,z=!1){
r.isFolded(v)&&(s.reveal(v),g(v)),r.reveal(v,z)}function b(v){v!=null&&(x(v),m(v))}function A(v){s.open(v),g(v.boxes[0])}function C(v,z=a){s.fold(v),g(z),r.reveal(z,!0)}function F(v){let[z,B]=[s.memento(),r.middleBox()],j=v();[s,i]=[Nt(e,t),Et(e,t)],s.resume(z,j),[a,d,c]=[j(a)??null,[],[]],u=null,r.paint(null),g(j(B),B),y()}let S=()=>[...u?.copiesAt.values()??[]].flat();function w(v){let z=u&&!v.isStep&&
v.scale!==u.scale;v.isStep||(u=v),r.paint(v),z&&k()}function k(){s.isNearCopies()&&(s.keepNear([...M(),...a===null?[]:[a]]),g(a??r.middleBox()))}let M=()=>[...S(),...l.notices.filter(({kind:v})=>v==="error")].map(({box:v})=>v).filter(v=>v!==null);function _(v){let z=S().toSorted((O,P)=>u.scale.of(P)-u.scale.of(O)),B=[...new Set(z.map(({box:O})=>O))],j=B.indexOf(a);b(B.at(j<0?Math.min(v,0):(j+v)%B.
length))}function E(v){v(),g(a??void 0),a!==null&&r.reveal(a,!0)}function D(v){o=o===v?null:v,y()}let[R,H]=[()=>u?.copiesAt.size>0,()=>a!==null],G=(v,z)=>({key:v,title:`Trace all its ${z}`,run:()=>D(z),isEnabled:H}),$=(v,z,B,j)=>({key:v,label:z,title:B,joins:j>0,run:()=>E(()=>s.changeDepth(j)),isEnabled:()=>s.canFold}),T=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>_(-1),isEnabled:R},{key:"\
n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>_(1),isEnabled:R},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>E(()=>s.keepNear(s.isNearCopies()?null:M())),isOn:()=>s.isNearCopies()},$("[","Fold","Fold one level",-1),$("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>C(s.around(a).at(-1)),isEnabled:()=>H()&&
s.around(a).length>0},{key:"k",title:"Go to its producer",run:()=>b(t.producers(a)[0]),isEnabled:H},{key:"j",title:"Go to its consumer",run:()=>b(a===null?0:t.consumers(a)[0])},G("u","producers"),G("d","consumers"),{key:"Escape",title:"Select nothing, and leave",run:()=>m(null)}];return g(),{drawing:{...r,paint:w},commands:T,goTo:b,select:m,reveal:x,fold:C,trace:D,changeScene:F,around:v=>s.around(
v),selected:()=>a,traced:()=>o,update(v){l=v,k()},light(v){d=v,y()},mark(v,z){[c,f]=[v,z&&v.length>0],y()}}}var Do=.7,Io=1200,Po=40,Ii="The drawing is too large to print. Fold it, or show only the copies.";function Pi(e,{rows:t,columns:n,sorted:s}){let i=o=>n[s].value(o)??0,r=o=>p("tr",{},n.map(d=>p("td",{class:d.class},(d.cell??d.value)(o)))),l=s===void 0?t:t.toSorted((o,d)=>i(d)-i(o)),a=n.map(({title:o})=>p("th",{},o));return[p("h2",{},`${e}: ${t.length.toLocaleString("en")}`),p("table",{},p("thead",{},
p("tr",{},a)),Ue(p("tbody",{},l.map(r)),n))]}function*Di({frame:e,elements:t}){for(let n=0;n===0||n+Po<e.height;n+=Io-Po){let[s,i]=[e.width+4,Math.min(e.height-n,Io)+4],r=`${e.x-2} ${e.y+n-2} ${s} ${i}`,l=t.map(a=>a.cloneNode(!0));yield N("svg",{viewBox:r,width:s*Do},l)}}function Fi(e){let t=e.flatMap(i=>[...Di(i)]),n=p("div",{class:"canvas"},t),s=e.reduce((i,{frame:r})=>Math.max(i,r.width),0);return n.
style.columnWidth=`${s*Do*.85}px`,n}function Fo(e,{drawing:t,legend:n,tables:s,codeNow:i,stateNow:r}){let[l,a]=[null,!1];function o(){d();let f=r(),u=Object.entries(s.all()).filter(([h,{rows:g}])=>h!=="Tensors"&&g.length>0);l=p("div",{class:"paper"},p("p",{},`Below is strategy ${f.strategy} on target ${f.target}.`),i(),u.map(([h,g])=>Pi(h,g)),p("h2",{},"The graph, down each column and on to the ne\
xt"),n.element.cloneNode(!0),t.inFrames(Fi)??p("p",{},Ii)),e.append(l),a=e.classList.contains("dark"),e.classList.remove("dark")}function d(){l&&(l.remove(),l=null,e.classList.toggle("dark",a))}let c=new AbortController;return addEventListener("beforeprint",o,{signal:c.signal}),addEventListener("afterprint",d,{signal:c.signal}),()=>c.abort()}var jo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function Ho(e,{showDrawing:t,showPanel:n}){let s=(i,r,l,...a)=>({key:i,title:r,run(){l?.();let o=d=>[...e.querySelectorAll(d)].find(c=>c.checkVisibility());a.map(o).find(Boolean)?.focus()}});return[s("l","Go to the layouts, or the panel",n,"aside .result .picker button","aside :is(a, button, input)"),s("i","Go to the input sizes",n,".size-fields\
 input"),s("r","Go to the table's rows",t,"tr.selected","tr[data-box]",".tabs [role=tab]",".stepper input"),s("s","Go to the strategies and the target",null,".total[aria-pressed=true]"),s("g","Go to the drawing",t,".canvas")]}function Uo(e){function t(s){for(let i of e.querySelectorAll("tr[tabindex]"))i.tabIndex=i===s?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabi\
ndex]"));new MutationObserver(n).observe(e,{childList:!0}),e.addEventListener("focusin",s=>t(s.target.closest("tr"))),e.addEventListener("keydown",s=>{if(!(s.key in jo))return;s.preventDefault();let i=[...e.querySelectorAll("tr[tabindex]")],r=i.indexOf(s.target.closest("tr")),l=Math.min(Math.max(r+jo[s.key],0),i.length-1);i[l].focus()})}var zt=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),Go=({orders:e})=>e.map(({letters:t,digits:n,key:s})=>zt(`${t} ${n} ${s}`));function Wo(e,{onMatches:t,goTo:n,onLeave:s}){let i=p("span",{class:"count","aria-live":"polite"}),r=p("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:g,onkeydown(m){m.key==="Enter"&&o.length&&y(m.shiftKey?
-1:1),m.key==="Escape"&&(r.value="",g(),s())}}),[l,a,o,d,c]=[null,null,[],-1,null],f=()=>zt(r.value).split(/\s+/).filter(Boolean);function u({title:m,name:x,writes:b}){let A=b.map(C=>e.tensors[C]);return zt([m,x,...A.map(C=>`${C.name} ${C.shape} ${C.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(m){l!==e.boxes&&([l,a]=[e.boxes,e.boxes.map(u)]);let x=Go(c);return m.reduce((b,A)=>{let C=x.map(
S=>S.includes(A)),F=S=>C[c.tensorOrders[S]];return b.filter(S=>a[S].includes(A)||e.boxes[S].writes.some(F))},ke(0,a.length))}function g(m){let x=f();o=x.length?h(x):[],d=-1,i.textContent=x.length?`${o.length.toLocaleString("en")} found`:"",t(o,!!m)}function y(m){d=(Math.max(d,m<0?0:-1)+m+o.length)%o.length,i.textContent=`${d+1} of ${o.length.toLocaleString("en")}`,n(o[d])}return{element:p("span",{
class:"search"},r,i),focus:()=>r.select(),update(m){let x=[c??m,m].flatMap(Go).join(" ");c=m,f().some(b=>l!==e.boxes||x.includes(b))&&g()}}}var ji=900;function Hi(e){let[t,n]=[ie(e),ie(e,"optimal")],s=e.pins.length?"given your pins, ":"",i=t.fails?"fails":`costs ${J(t.bytes)}, with ${t.count}`,r=`Done: ${s}${e.strategy} ${i}. `;if(!n||e.strategy==="optimal")return r;if(n.fails)return`${r}Strategy optimal fails${t.fails?" too":""}. `;let[l,a]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${r}${l} runs, \
and costs ${J(n.bytes)}. `:`${r}${l} costs ${a>0?`${J(n.bytes)}, ${J(a)} less`:"no less"}. `}function Ui(e){let t=n=>new Map(e.flatMap(s=>s[n].map(([i,r,l,a])=>[i,{key:r,letters:l,digits:a}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function Vo({onStep:e,showOptimum:t}){
let n=(m,x,b)=>p("button",{title:x,"aria-label":x,onclick:b},m),s=n("Play","Play or pause",()=>u(!f)),i=p("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(i.value))}),[r,l]=[p("span",{class:"count"}),p("p",{"aria-live":"polite"})],a=p("div",{class:"stepper",hidden:!0},p("div",{},n("\u2039","Previous step",()=>h(c-1)),s,n("\u203A","Next step",()=>h(c+1)),i,r),l),[o,d,c,f]=[null,
null,0,null];function u(m){clearInterval(f),m&&c===o.length&&y(0),f=m?setInterval(()=>y(c+1),ji):null,s.textContent=m?"Pause":"Play"}function h(m){u(!1),y(m)}function g(){let m=p("button",{class:"link",onclick:t},"Show strategy optimal");return[Hi(d),d.strategy!=="optimal"&&m]}function y(m){c=i.value=Math.min(Math.max(m,0),o.length);let x=o[c];r.textContent=x?`${c+1} of ${o.length}`:"end",x||u(!1),
I(l,x?[p("span",{class:`action ${x.action}`},x.action),q(x.text)]:g()).scrollTop=0,e(x?Ui(o.slice(0,c+1)):null)}return{element:a,isOpen:()=>o!==null,step:m=>h(c+m),open(m,x){[o,d,i.max,a.hidden]=[m,x,m.length,!1],a.parentElement.scrollIntoView({block:"nearest"}),y(0)},close(){u(!1),[o,a.hidden]=[null,!0]}}}var Rt=20,Gi=400,Wi=new Intl.Collator("en",{numeric:!0});function Ko(e,t,n,s){let[i,r,l]=[p("tr"),p("tbody"),p("div",{class:"tabs",role:"tablist"})],a=p("div",{class:"scroller",onscroll:k},p("table",{},p("thead",{},i),r)),o=p("button",{class:"link",title:"Download this table",onclick:A},"CSV"),d=p("div",{class:"tables"},p("div",{class:"bar"},l,o),a);Uo(r);let c={},[f,u,h,g,y]=[null,"Copies",null,0,
new Map],m=()=>`${u} ${f[u].columns[0].title}`,x=()=>c[m()]??{column:f[u].sorted,falls:!0};function b(){let[{rows:E,columns:D},{column:R,falls:H}]=[f[u],x()];if(R===void 0)return E;let{value:G}=D[R],$=(T,v)=>typeof T=="string"?Wi.compare(T,v):(T??0)-(v??0);return E.toSorted((T,v)=>$(G(T),G(v))*(H?-1:1))}function A(){let{columns:E}=f[u],D=[E.map(({title:R})=>R),...b().map(R=>E.map(({value:H})=>H(R)))];
Me(`${e.model}-${u.toLowerCase()}.csv`,tn(D),"text/csv")}function C({title:E,width:D,falls:R=E==="Bytes"},H){let{column:G,falls:$}=x(),v=p("th",{"aria-sort":G===H&&($?"descending":"ascending")},p("button",{onclick:()=>{c[m()]={column:H,falls:G===H?!$:R},w()}},E));return v.style.width=D??"",v}function F(E){let D=()=>E.box!==null&&n(E.box);return p("tr",{"data-box":E.box,tabindex:0,onclick:D,onkeydown:R=>R.
key==="Enter"&&D()},f[u].columns.map(R=>p("td",{class:R.class,title:R.value(E)},(R.cell??R.value)(E))))}function S(E){let[{columns:D},R]=[f[u],y],H=D.map(({title:G})=>G).join();return y=new Map,E.map(G=>{let $=JSON.stringify([H,G.box,G.line,...D.map(({value:v})=>v(G))]),T=!y.has($)&&R.get($)||F(G);return y.set($,T),T})}function w(E=Rt){let[{columns:D,empty:R},H]=[f[u],b()],G=(...v)=>p("tr",{class:"\
wide"},p("td",{colspan:D.length},v));g=E;let $=v=>p("button",{role:"tab","aria-selected":String(v===u),onclick:()=>_(v)},`${v} `,p("span",{class:"muted"},f[v].rows.length.toLocaleString("en")));I(l,Object.keys(f).map($)),I(i,D.map(C));let T=H.length>E?`${(H.length-E).toLocaleString("en")} more`:!H.length&&R;Gt(Ue(r,D),[...S(H.slice(0,E)),...T?[G(T)]:[]]),M()}function k(){a.scrollTop+2*a.clientHeight>
a.scrollHeight&&g<f[u].rows.length&&w(2*g)}function M(){for(let E of r.children)E.classList.toggle("selected",E.dataset.box===String(h))}function _(E){u=E,w(),a.scrollTop=0}return{element:d,open:_,all:()=>f,update(E){f=s(cn(e,t,E)),f[u]||(u="Copies"),w(Math.max(g,Rt))},select(E){h=E;let D=b().findIndex($=>E!==null&&$.box===E);D>=g&&D<Gi&&w(D+Rt),M();let R=r.querySelector(".selected"),[H,G]=[a.scrollTop+
i.offsetHeight,a.scrollTop+a.clientHeight];R&&(R.offsetTop<H||R.offsetTop+R.offsetHeight>G)&&(a.scrollTop=R.offsetTop-a.clientHeight/2)}}}var qo={current:"As written; a pin spreads as far as that lowers the cost",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The cheapest plan that was found for this target",tuned:"The changes that tuning chose","onnx-optimal":"The file that strategy optimal writes on target onnx"},Yo=["current","propagate","optimal"],Xo=e=>Yo.every(t=>ie(e,t));function Vi({
change:e,fails:t}){return e!==0&&p("span",{class:`change ${e>0||t?"worse":"better"}`},ge(e))}function Ki({bytes:e,moved:t,padding:n}){return p("span",{class:"row padding"},`${e>t?"with":"+"} ${J(n)} padding`)}function qi(e,t){return[[p("span",{class:"strategy"},e),p("b",{},"\u2026"),t&&"\xA0"].map(s=>s&&p("span",{class:"row"},s)),p("span",{class:"bar"})]}function Zo(e,{editable:t,act:n,fastest:s,fullScreen:i}){
let r=new Map(Object.keys(qo).map(b=>[b,p("button",{class:"total","data-strategy":b,onclick:()=>n({action:"strategy",name:b})})])),l=p("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:l.value})}),a=p("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:a.value==="yours"})},["yours","none"].map(b=>p("option",{},b))),[o,d]=[p("label",{},"Target",l),p("label",{},"Pin\
s",a)],c=p("button",{onclick:()=>n({action:"redo"})},"Redo"),f=p("button",{onclick:()=>n({action:"undo"})},"Undo"),u=p("button",{onclick:()=>n({action:"reset"})},"Reset"),h=Pe({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:b})=>b&&n({action:"config",number:Number(b)})),[g,y]=[p("div",{class:"muted"}),p("div",{class:"muted baseline"})],m=[t&&e.configs>0&&p("label",{},
"Config",h),o,d];return{element:p("header",{},p("div",{class:"model"},p("h1",{title:e.about},e.model),p("div",{class:"settings"},m),g,y),p("div",{class:"totals",role:"group","aria-label":"Strategies"},[...r.values()],s),p("div",{class:"history"},t&&[f,c,u],i)),update(b){let A=Math.max(1,...b.totals.map(S=>S.moved+S.padding)),C=b.totals.some(S=>S.padding>0);r.forEach((S,w)=>{let k=ie(b,w);if(S.setAttribute(
"aria-pressed",w===b.strategy),S.hidden=!Yo.includes(w)&&(!k||!!b.time?.fastest),!k){I(S,qi(w,C));return}S.title=`${qo[k.strategy]}.
${k.bytes.toLocaleString("en")} bytes, ${k.verdict}.`;let M=["moved","padding"].map(_=>{let E=p("span",{class:_});return E.style.width=`${100*k[_]/A}%`,E});I(S,p("span",{class:"row"},p("span",{class:"strategy"},k.strategy),k.fails?p("span",{class:"change worse"},"\u26A0 fails"):k.count),p("span",{class:"row"},p("b",{},k.cost),Vi(k)),C&&Ki(k),p("span",{class:"bar"},M))}),De(h,String(b.config??"")),
[g.textContent,g.hidden]=[`bytes at ${e.sizes}`,!e.sizes];let F=b.time?.measured?.lines?.isPartDrawn&&"these totals are of the part that is drawn";y.textContent=b.baseline?`as written, without pins: ${b.baseline}`:F||"",y.hidden=!y.textContent,l.length!==b.targets.length&&I(l,b.targets.map(S=>p("option",{value:S},S))),[o.hidden,d.hidden]=[b.targets.length<2,!b.hadPins],[l.value,a.value]=[b.target,
b.pins.length?"yours":"none"],c.disabled=!b.canRedo,l.title=b.targetAbout,f.disabled=!b.canUndo,u.disabled=!b.canReset}}}function Jo(e,t,{onSwitch:n,onClosePanel:s}){let r=["Code","Drawing"].map(b=>p("button",{role:"tab",title:`${b} (v)`,onclick:()=>h(b)},b)),l=p("div",{class:"views",role:"tablist","aria-label":"Views"},r),[a,o,d]=[t.code?.opens?"Code":"Drawing",!1,!1],c=()=>a==="Code"&&!!t.code,f=()=>!c()||o||d;function u(){[e.dataset.view,e.dataset.panel]=[c()?"Code":"Drawing",String(f())],l.hidden=!t.code;for(let b of r)
b.setAttribute("aria-selected",String(b.textContent===e.dataset.view))}function h(b){b!==e.dataset.view&&(a=b,u(),n())}function g(){o=!f(),d&&s(),u()}let y=()=>e.matches(":fullscreen"),m=()=>y()?document.exitFullscreen():e.requestFullscreen(),x=p("button",{class:"full-screen",title:"Full screen (F)","aria-label":"Full screen",onclick:m},p("span"));return x.hidden=!document.fullscreenEnabled,u(),{element:l,
fullScreen:x,isCode:c,show:h,update:u,showPanel(){o||=!f(),u()},select(b){d=b,u()},ofDrawing:b=>({...b,isShown:()=>!c(),run(){h("Drawing"),b.run()}}),commands:[{key:"v",title:"Switch between code and drawing",run:()=>h(c()?"Drawing":"Code"),isEnabled:()=>!!t.code},{key:"o",label:"Details",title:"Details",run:g,isOn:f,isShown:c,isEnabled:c},{key:"F",title:"Full screen",run:m,isEnabled:()=>document.
fullscreenEnabled}]}}var Yi=["pin","unpin","undo","redo","apply"],Xi=["c","[","]","f","u","d"];function Zi({notices:e,findings:t,time:n},s){let i=t?.filter(({role:a})=>a==="note").map(({text:a})=>Ke(a)),r=i&&!(s&&n?.measured?.lines?.isRecording),l={note:a=>r&&!i.includes(a),error:()=>!(s&&t)};return e.filter(({kind:a,text:o})=>l[a]?.(o)??!(a in l))}function Qo(e,t){let{scene:n,editable:s,request:i}=t,[r,l,a,o,d]=[null,
null,null,null,0],c=!1,f=p("div",{class:"explorer",tabindex:-1}),[u,h,g]=[tt(n),Pn(),wo()],{ask:y,element:m}=yo(f,t.request),x=Bo(n,u,or),{drawing:b,goTo:A}=x,C=Jo(f,n,{onSwitch:he,onClosePanel:()=>x.select(null)}),F=so(n,{goTo:A,showDrawing:()=>C.show("Drawing")}),S=()=>(C.isCode()?F:b).focus(),w=Wo(n,{onMatches:_t,goTo:A,onLeave:S}),k=Vo({onStep:It,showOptimum:()=>P({action:"strategy",name:"opti\
mal"})}),M=fo(n,{state:()=>r??t.state(),editable:s,act:P,onSwitch:Be}),_=Zo(n,{editable:s,act:P,fastest:M.card,fullScreen:C.fullScreen}),E=Kt(h,n),D=Ko(n,u,A,M.tables),R=s?rn(n,{ask:y,act:P,showError:L=>g.show(L,!0)}):null,H=[w,E,D],[G,$]=[p("div",{class:"page"}),p("div")],T=p("div",{class:"findings",role:"group","aria-label":"Findings"}),v=p("aside",{"aria-label":"Details"},G,R?.element),z=(L,U,W)=>({
key:L,title:W,run:()=>P({action:U})}),B=ho(f,w,[{key:"/",title:"Search",run:w.focus},...Ho(f,{showDrawing:()=>C.show("Drawing"),showPanel:C.showPanel}),...x.commands.map(L=>Xi.includes(L.key)?C.ofDrawing(L):L),C.ofDrawing({key:"w",label:"Watch",title:"Watch propagation",run:Bt,isOn:k.isOpen,isEnabled:()=>r.hasSteps}),{key:",",title:"Previous step",run:()=>k.step(-1),isEnabled:k.isOpen},{key:".",title:"\
Next step",run:()=>k.step(1),isEnabled:k.isOpen},...s?[z("z","undo","Undo"),z("Z","redo","Redo")]:[],...M.commands,C.ofDrawing({label:"SVG",title:"Download the drawing",run:nr}),...C.commands]);B.element.prepend(C.element);let j=[k.element,b.element,M.legend,E.element,D.element],O=p("div",{class:"stage"},F.element,p("div",{class:"drawn"},j));O.append(g.element,m),f.append(_.element,B.element,$,p("\
main",{},O,v),B.help),f.addEventListener("input",g.clearError),mo(f);async function P(L){let U=r,W=await y(L),ye=!W.error&&!W.stopped;ye||_.update(r);let Z=ye&&Yi.includes(L.action)&&r!==U&&a,le=[W.message,W.stopped&&"Stopped. The plan is as it was.",Z&&rt(Z)];return Z?.failure&&le.reverse(),g.show(W.error??le.filter(Boolean).join(" "),!!(W.error||Z?.failure)),ye}function K(L){l=qt(r,h,{changes:a,
editedBox:x.selected(),settled:L}),b.paint(L?l:M.painted(l))}function X(){if(!C.isCode())return;let L=r.time?.measured?.total?r.time.measured:null;F.update(r,L,M.painted(l)!==l)}function he(){let L=x.selected();k.isOpen()&&Bt(),Pt(),X(),C.isCode()?F.select(L):L!==null?x.reveal(L):_e(),B.update(),Ce(!1),f.querySelector(".views:focus-within")||S()}function _e(){let L=c?null:r.time?.measured?.opensAt;
L!=null&&x.reveal(L),c=!0}function _t(L,U){x.mark(L,U),F.mark(L)}function se(){if(C.isCode()&&T.parentElement!==F.above&&F.above.append(T),o===r.findings)return;o=r.findings;let L=(r.findings??[]).map(U=>re(U,{goTo:A,act:P,editable:s,showPlan:rr}));$t(T,()=>I(T,L))}function Be(){k.close(),K(null);for(let L of[M,B,D])L.update(r);X()}async function Bt(){if(k.isOpen())return k.close(),It(null);if(!(r.
isReplayed||r.strategy==="propagate")&&!await P({action:"strategy",name:"propagate"}))return;let[U,{steps:W}]=[r,await y({action:"steps"})];W?.length&&U===r?k.open(W,r):g.show("There are no steps to show for this graph."),B.update()}function It(L){K(L),x.light([L?.box==null?[]:[L.box]]),L?.box!=null&&x.reveal(L.box,!0)}function er(){return C.isCode()&&F.copy()}let tr=Fo(f,{drawing:b,legend:E,tables:D,
codeNow:er,stateNow:()=>r});function nr(){let L=b.whole(en);L?Me(`${n.model}.svg`,L,"image/svg+xml"):g.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function or(L){g.clearError(),C.select(L!==null),C.isCode()&&F.select(L),D.select(L),B.update(),Ce(!0)}function rr(L){return P(L==="unpinned"?{action:"unpin"}:{action:"strategy",name:L})}async function Ce(L){let[U,
W]=[++d,x.selected()],Z={scene:n,state:r,paint:l,changes:a,links:u,navigation:x,editable:s,ask:y,act:P,price:(ve,Ie)=>t.request({action:"price",key:ve,layout:Ie}),goTo:A,request:i};se();let le=W===null&&[!C.isCode()&&T,xn(Z)];if(W!==null){let{details:ve,record:Ie,error:Ft,stopped:pr}=await y({action:"details",box:W});if(U!==d||pr)return;if(Ft)return g.show(Ft,!0);if(!Ie)return;let ur=ve?.copies.length?
ve.copies:ve?.results??[],jt=fr=>ur.flatMap(({chains:mr})=>mr[fr]??[]);k.isOpen()||x.light([jt(0),jt(1)]),le=In(W,Ie,ve,Z)}L&&G.matches(":focus-within")&&S(),L?I(G,le).scrollTop=0:$t(G,()=>I(G,le))}function sr(L){let U=({kind:Z,name:le})=>`${Z} ${le}`,[W,ye]=[n.boxes,new Map(L.boxes.map((Z,le)=>[U(Z),le]))];return Object.assign(n,L),Object.assign(u,tt(n)),Z=>W[Z]?ye.get(U(W[Z])):void 0}function Pt(){
I($,bo({notices:Zi(r,C.isCode())},A,ir))}function ir(){C.show("Drawing"),D.open("Notices")}function Dt(L){let U=r;if(!(U===t.state()&&!L)){r=t.state(),L&&x.changeScene(()=>sr(L)),a=U&&!L?Qt(U,r):null,k.close(),h.update(r),K(null),C.update(),X();for(let W of[x,M,B,R,...U&&!L?[]:H])W?.update(r);_.update(r),Pt(),U||Ce(!1),requestAnimationFrame(()=>setTimeout(ar,0,r,U))}}async function ar(L,U){if(L===
r){if(U)for(let W of H)W.update(r);!U&&!C.isCode()&&x.selected()===null&&_e(),U&&Ce(!1),(s||!Xo(r))&&await lr(L),U&&s&&L===r&&t.request({action:"still"})}}async function lr(L){let{totals:U,findings:W}=await y({action:"totals"});L!==r||!U||(Object.assign(r,{totals:U,findings:W}),_.update(r),x.selected()===null?Ce(!1):se())}e.attachShadow({mode:"open"}).append(Yn(),f);let[cr,dr]=[Xn(f),xo(f,S)];return Dt(),
{refresh:Dt,goTo:A,dispose(){cr(),dr(),tr(),k.close(),b.dispose()}}}async function Ji(){let e=Uint8Array.from(atob(document.getElementById("data").textContent),t=>t.charCodeAt(0));return new Response(new Blob([e]).stream().pipeThrough(new DecompressionStream("gzip"))).json()}async function Qi(){let e=await Ji(),t=({state:o})=>({target:o.target,strategy:o.strategy,pinned:o.pins.length>0}),n=o=>e.plans.find(d=>Object.entries(t(d)).every(([c,f])=>f===o[c])),s=[...new Set(
e.plans.map(({state:o})=>o.target))],i=n(e.chosen);async function r({action:o,name:d,box:c}){if(o==="details")return{details:e.details[i.details[c]],record:e.records[c]};if(o==="steps")return{steps:i.steps};let f=o==="own"?e.chosen:{...t(i),[o]:d},u=n(f)??n({...f,strategy:"optimal"});return!u&&o==="strategy"?{error:"That plan would need a compilation, so the report lacks it."}:u?u===i?{}:(i=u,a.refresh(),
{}):{error:"That target refuses one of the pins."}}let l=()=>({...i.state,targets:s,hadPins:e.chosen.pinned}),a=Qo(document.getElementById("explorer"),{scene:Ht(e.scene),state:l,request:r});for(let o of document.querySelectorAll("a[data-plan]"))o.addEventListener("click",async()=>{let{plan:d,box:c}=o.dataset;await r({action:"own"}),d==="optimal"&&await r({action:"strategy",name:"optimal"}),d==="un\
pinned"&&await r({action:"pinned",name:!1}),c!==void 0&&a.goTo(Number(c))})}function ea(e){let t=e.target.closest('a[href^="#"]')?.getAttribute("href").slice(1);t&&(e.preventDefault(),document.getElementById(t)?.scrollIntoView())}document.addEventListener("click",ea);dn(document);Qi();
